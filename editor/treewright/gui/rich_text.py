"""Panels of formatted text with links that run functions. Users' words go in through `text` or `link`."""

from collections.abc import Callable, Iterable
from html import escape

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QFrame, QTextBrowser

from treewright.drawing.figure import visible

from .theme import current_theme


def text(words: str, most: int = 400) -> str:
    # Isolated, so that a right-to-left word does not reorder what stands beside it.
    return escape(visible(words, most)) if words.isascii() else f"\u2068{escape(visible(words, most))}\u2069"


def coloured(html: str, colour: str) -> str:
    """`colour` is a field of the theme, such as "muted"."""
    return f'<span style="color:{getattr(current_theme(), colour)}">{html}</span>'


def heading(title: str) -> str:
    return (
        '<p style="margin-top:14px; margin-bottom:4px"><small><b>'
        f"{coloured(text(title.upper()), 'muted')}</b></small></p>"
    )


def paragraph(html: str, indent: int = 0) -> str:
    return f'<p dir="ltr" style="margin:2px 0 2px {indent}px">{html}</p>'


def cells(*html: str) -> str:
    return (
        "<tr>"
        + "".join(f'<td dir="ltr" style="padding:2px 10px 2px 0">{cell}</td>' for cell in html)
        + "</tr>"
    )


def table(rows: Iterable[str]) -> str:
    return f'<table cellspacing="0">{"".join(rows)}</table>'


class RichText(QTextBrowser):
    def __init__(self, on_panel: bool = False) -> None:
        super().__init__(openLinks=False)
        self._html = ""
        self._runs: list[Callable[[], object]] = []
        self._next_runs: list[Callable[[], object]] = []
        self.anchorClicked.connect(self._follow)
        self.document().setDocumentMargin(12)
        self.document().setUndoRedoEnabled(False)
        if on_panel:
            self.setFrameShape(QFrame.Shape.NoFrame)
            self.viewport().setAutoFillBackground(False)
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def link(self, html: str, run: Callable[[], object], colour: str = "accent") -> str:
        """A link for the next `show_html`."""
        self._next_runs.append(run)
        style = f"text-decoration:none; color:{getattr(current_theme(), colour)}"
        return f'<a href="run:{len(self._next_runs) - 1}" style="{style}">{html}</a>'

    def show_html(self, html: str) -> None:
        self._runs, self._next_runs = self._next_runs, []
        if html != self._html:
            self._html, place = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(place)

    def follow(self, run: Callable[[], object]) -> None:
        run()

    def _follow(self, address: QUrl) -> None:
        self.follow(self._runs[int(address.path())])

"""Choosing a node on the canvas. Each gesture is one object, and dropping it cancels it."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from treewright.drawing.figure import Face, Figure, Ink, Point, Rect, Text
from treewright.treebank import ROOT

from ..theme import Theme
from .painting import measure, paint_patch, paint_text, qt_rect

ROOT_KEYS = ("Space", "0")


def hint_keys(nodes: Sequence[str], nearest_to: int) -> dict[str, str]:
    """The node for each hint. Up to 26 nodes go A to Z; beyond that, the furthest take two letters."""
    letters = ascii_uppercase
    prefixes = next((n for n in range(26) if 26 - n + 26 * n >= len(nodes)), 26)
    by_distance = sorted(range(len(nodes)), key=lambda index: abs(index - nearest_to))
    near, far = sorted(by_distance[: 26 - prefixes]), sorted(by_distance[26 - prefixes :])
    pairs = [first + second for first in letters[26 - prefixes :] for second in letters]
    return {
        key: nodes[index]
        for keys, indices in ((letters, near), (pairs, far))
        for key, index in zip(keys, indices, strict=False)
    }


class Pick:
    """Waits for a node to be chosen for `source`: by its hint key, by a click, or by dropping on it."""

    def __init__(
        self,
        source: str,
        candidates: Sequence[str],
        take: Callable[[str], object],
        shows_hints: bool = False,
        offers_root: bool = True,
    ) -> None:
        self.source, self.take, self._offers_root = source, take, offers_root
        self._candidates = [node for node in candidates if node != source]
        place = candidates.index(source) if source in candidates else 0
        hints = hint_keys(candidates, place) if shows_hints else {}
        self.hints = {key: node for key, node in hints.items() if node != source}
        self.pointer: Point | None = None
        #: Whether the mouse button is held, so that letting go chooses.
        self.is_dragging = False
        self._typed = ""

    def root_rect(self, figure: Figure, shown: Rect) -> Rect:
        """Where the root is offered: above the arcs, or as high as can be seen."""
        width = measure("root: Space", Face.LABEL) + 20
        centre = min(
            max(figure.boxes[self.source].centre.x, shown.x + width / 2 + 4), shown.right - width / 2 - 4
        )
        return Rect.around(centre, max(min(-14.0, figure.baseline - 90), shown.y + 4), width, 24)

    def node_at(self, figure: Figure, shown: Rect, point: Point) -> str | None:
        if self._offers_root and self.root_rect(figure, shown).grown(6).holds(point):
            return ROOT
        return next((node for node in self._candidates if figure.boxes[node].grown(3).holds(point)), None)

    def press(self, key: str) -> str | None:
        """The node that a key completes the hint of, if any."""
        if key in ROOT_KEYS and self._offers_root:
            return ROOT
        typed = self._typed + key.removeprefix("Shift+")
        self._typed = typed if any(hint.startswith(typed) for hint in self.hints) else ""
        return self.hints.get(typed)

    def paint(self, painter: QPainter, figure: Figure, shown: Rect, theme: Theme) -> None:
        accent = QColor(theme.accent)
        over = self.pointer and self.node_at(figure, shown, self.pointer)
        if self._offers_root:
            rect = self.root_rect(figure, shown)
            paint_patch(painter, rect, theme.flash if over == ROOT else theme.selection, theme.accent, 12)
            title = "root: Space" if self.hints else "root"
            paint_text(painter, Text(rect.grown(-2), title, Face.LABEL, Ink.TEXT), theme.accent)
        if self.pointer:
            box = figure.boxes[self.source]
            start, end = QPointF(box.centre.x, box.y), QPointF(*self.pointer)
            path = QPainterPath(start)
            path.quadTo(QPointF((start.x() + end.x()) / 2, min(start.y(), end.y()) - 60), end)
            painter.strokePath(path, QPen(accent, 2, Qt.PenStyle.DotLine))
            if over and over != ROOT:
                painter.setPen(QPen(accent, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(qt_rect(figure.boxes[over]), 6, 6)
        for key, node in self.hints.items():
            if key.startswith(self._typed):
                box = figure.boxes[node]
                rect = Rect.around(box.centre.x, box.y - 19, measure(key, Face.PHRASE) + 10, 19)
                paint_patch(painter, rect, theme.flash, theme.warning, 4)
                paint_text(painter, Text(rect, key, Face.PHRASE, Ink.TEXT), theme.text)

"""The inline field with ranked completions, in which every value, and every command's name, is typed."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPalette
from PySide6.QtWidgets import QFrame, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from treewright.treebank import TreewrightError

from .theme import current_theme
from .widgets import column, configured, label

_ROWS_SHOWN = 9
# An Enter this soon after the one that closed the field is the same finger, not a new command.
_DOUBLED_ENTER_SECONDS = 0.35


class Choice(NamedTuple):
    value: str
    detail: str = ""
    #: What the list shows, if not the value.
    title: str = ""
    #: What choosing it does, if not the prompt's `take`.
    run: Callable[[], object] | None = None
    #: Whether Enter takes it only once it has been chosen, so that a slip of the finger does not.
    is_deliberate: bool = False


@dataclass(frozen=True)
class Prompt:
    title: str
    #: Given the text or the chosen value, unless the choice has a `run` of its own.
    take: Callable[[str], object] = str
    text: str = ""
    #: The choices for what has been typed, best first. It is given None until something is.
    choices: Callable[[str | None], Sequence[Choice]] = lambda typed: ()
    #: Whether any text will do, so that Enter, or a click elsewhere, takes it as typed.
    is_free: bool = True
    #: Whether the text starts selected, so that typing replaces it.
    selects: bool = True
    width: int = 280


class Field(QFrame):
    """A child of the window and not a popup, in which input methods would fail."""

    closed = Signal()
    #: Text that was left in the field could not be taken.
    refused = Signal(str, bool)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, objectName="field")
        self.prompt: Prompt | None = None
        self._choices: Sequence[Choice] = ()
        self._near = QRect()
        self._entered_at = 0.0
        self._title, self._refusal = label(muted=True, size=0.9, wrap=True), label(wrap=True)
        self.line = QLineEdit(maxLength=10**6)
        self.list = configured(
            QTreeWidget(), columnCount=2, rootIsDecorated=False, headerHidden=True, uniformRowHeights=True
        )
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self._title, self.line, self._refusal, self.list, margin=6, spacing=3))
        self.setFrameShape(QFrame.Shape.Box)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setForegroundRole(QPalette.ColorRole.Accent)
        self._refusal.setForegroundRole(QPalette.ColorRole.Text)
        self.setFocusProxy(self.line)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.line.textEdited.connect(self._offer)
        self.line.installEventFilter(self)
        self.list.itemClicked.connect(self._enter)
        self.hide()

    def swallows_enter(self) -> bool:
        """Whether an Enter now would only be the double of the one that closed the field."""
        return time.monotonic() - self._entered_at < _DOUBLED_ENTER_SECONDS

    def forget_enter(self) -> None:
        self._entered_at = 0

    def open(self, prompt: Prompt, near: QRect, typed: str = "") -> None:
        """Show the field under `near`, given in the parent's coordinates."""
        self.prompt, self._near = prompt, near
        self._title.setText(prompt.title)
        self.line.setAccessibleName(prompt.title)
        self.line.setText(typed or prompt.text)
        self.line.setModified(bool(typed))
        if prompt.selects and not typed:
            self.line.selectAll()
        self._offer(typed or None)
        self.show()
        self.raise_()
        self.line.setFocus()

    def _offer(self, typed: str | None) -> None:
        assert self.prompt is not None
        self._choices = self.prompt.choices(typed)[:200]
        self._refusal.hide()
        self.list.clear()
        muted = self.palette().placeholderText()
        for choice in self._choices:
            item = QTreeWidgetItem(self.list, [choice.title or choice.value, choice.detail])
            item.setForeground(1, muted)
        values = [choice.value for choice in self._choices if not choice.is_deliberate]
        if typed is None and self.line.text() in values:
            self._highlight(values.index(self.line.text()))
        elif values and (not self.prompt.is_free or (typed is None and not self.line.text())):
            self._highlight(0)
        self._place()

    def _highlight(self, row: int) -> None:
        if item := self.list.topLevelItem(row):
            self.list.setCurrentItem(item)

    @property
    def _row(self) -> int:
        return self.list.currentIndex().row()

    def _place(self) -> None:
        assert self.prompt is not None
        parent = self.parentWidget()
        assert parent is not None
        self.list.setVisible(bool(self._choices))
        self.list.setFixedHeight(
            max(self.list.sizeHintForRow(0), 0) * min(len(self._choices), _ROWS_SHOWN) + 2
        )
        width = min(self.prompt.width, parent.width() - 8)
        self.resize(width, self.heightForWidth(width))
        x = min(max(self._near.center().x() - width // 2, 4), parent.width() - width - 4)
        below, above = self._near.bottom() + 4, self._near.top() - self.height() - 4
        self.move(QPoint(x, below if below + self.height() <= parent.height() else max(above, 0)))

    def _take(self, run: Callable[[], object]) -> bool:
        """Close and run. If the value is refused, the field stays, with the reason and what was typed."""
        prompt, self.prompt = self.prompt, None
        try:
            run()
        except TreewrightError as error:
            self.prompt = prompt
            self._refuse(str(error))
            return False
        finally:
            # What was run may have opened the field again.
            if self.prompt is None:
                self.cancel()
        return True

    def _refuse(self, reason: str) -> None:
        self._refusal.setText(f"⚠ {reason}")
        self._refusal.setStyleSheet(f"color: {current_theme().error}")
        self._refusal.show()
        self._place()

    def _enter(self) -> None:
        assert self.prompt is not None
        if self._row < 0 and not self.prompt.is_free:
            self._refuse("Press Down, then Enter, to add it." if self._choices else "Nothing matches this.")
            return
        choice = self._choices[self._row] if self._row >= 0 else Choice(self.line.text())
        take = self.prompt.take
        self._take(choice.run or (lambda: take(choice.value)))

    def cancel(self) -> None:
        self.prompt = None
        if not self.isHidden():
            if self.window().focusWidget() is self.line:
                self.closed.emit()
            self.hide()

    def settle(self) -> None:
        """The user has turned to something else. Free text is kept; a half-typed label is not guessed."""
        if prompt := self.prompt:
            is_kept = prompt.is_free and self.line.isModified()
            if is_kept and not self._take(lambda: prompt.take(self.line.text())):
                self.refused.emit(self._refusal.text().removeprefix("⚠ "), True)
            self.cancel()

    def _press(self, event: QKeyEvent) -> bool:
        match event.key():
            case Qt.Key.Key_Escape:
                self.cancel()
            case Qt.Key.Key_Return | Qt.Key.Key_Enter:
                self._enter()
                self._entered_at = time.monotonic()
            case Qt.Key.Key_Down | Qt.Key.Key_Up if self._choices:
                step = 1 if event.key() == Qt.Key.Key_Down else -1
                self._highlight(max(self._row + step, -1) % len(self._choices))
            case Qt.Key.Key_Tab | Qt.Key.Key_Backtab:
                if self._choices:
                    self.line.setText(self._choices[max(self._row, 0)].value)
                    self.line.setModified(True)
                    self._offer(self.line.text())
            case _:
                return False
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self.prompt:
            return self._press(event)
        if isinstance(event, QFocusEvent) and event.lostFocus() and self.prompt:
            stays = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)
            if event.reason() not in stays:
                self.settle()
        return False

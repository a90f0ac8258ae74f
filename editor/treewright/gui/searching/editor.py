"""Where a query is typed."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontDatabase, QKeyEvent, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTextEdit

from ..theme import current_theme

_MOST_LINES = 4


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class QueryEditor(QPlainTextEdit):
    """As tall as its text. Enter runs the query, and Shift+Enter begins a new line."""

    entered = Signal()
    left_downwards = Signal()

    def __init__(self, name: str, example: str) -> None:
        super().__init__(placeholderText=example, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.textChanged.connect(self.updateGeometry)
        self.textChanged.connect(lambda: self.setExtraSelections([]))

    def sizeHint(self) -> QSize:
        document = self.document()
        # Asking for a block's size lays it out, which the editor puts off for those out of sight.
        blocks = map(document.findBlockByNumber, range(min(document.blockCount(), _MOST_LINES)))
        height = sum(document.documentLayout().blockBoundingRect(block).height() for block in blocks)
        line = self.fontMetrics().lineSpacing()
        return QSize(200, round(min(max(height, line + 4), _MOST_LINES * line + 4)) + 10)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def place_cursor(self, position: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(utf16_length(self.toPlainText()[:position]))
        self.setTextCursor(cursor)
        self.setFocus()

    def point_at(self, position: int) -> None:
        """Put the cursor at a mistake, and colour it."""
        self.place_cursor(position)
        cursor, look, mark = self.textCursor(), QTextCharFormat(), QTextEdit.ExtraSelection()
        move = QTextCursor.MoveOperation
        cursor.movePosition(
            move.PreviousCharacter if cursor.atEnd() else move.NextCharacter, cursor.MoveMode.KeepAnchor
        )
        look.setBackground(QColor(current_theme().error))
        look.setForeground(QColor(current_theme().paper))
        mark.cursor, mark.format = cursor, look
        self.setExtraSelections([mark])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before, is_plain = (
            self.textCursor().position(),
            not event.modifiers() & Qt.KeyboardModifier.ShiftModifier,
        )
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit() if is_plain else self.insertPlainText("\n")
            return
        super().keyPressEvent(event)
        if event.key() == Qt.Key.Key_Down and is_plain and self.textCursor().position() == before:
            self.left_downwards.emit()

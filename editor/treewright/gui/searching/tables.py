"""Tables that cost as little with a million rows as with ten: lines in context, and counts."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from treewright.drawing.figure import is_right_to_left, visible
from treewright.search.grouping import CrossTable, Group
from treewright.search.matches import Excerpt
from treewright.treebank import BLANK

from ..theme import current_theme
from ..widgets import configured, tooltip
from .editor import utf16_length

Cell = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_WORDS_BEFORE, _WORDS_AFTER = 14, 40


class Rows(QAbstractTableModel):
    """Subclasses give the text of a cell."""

    def __init__(self, headings: Sequence[str] = ()) -> None:
        super().__init__()
        self.headings, self.count = headings, 0

    def reset(self, count: int) -> None:
        self.beginResetModel()
        self.count = count
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def rowCount(self, parent: Cell = QModelIndex()) -> int:  # noqa: B008
        return self.count

    def columnCount(self, parent: Cell = QModelIndex()) -> int:  # noqa: B008
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_heading = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return visible(self.headings[section]) if is_heading else None

    def data(self, index: Cell, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return visible(self.text(index.row(), index.column()), 300)
        return (
            tooltip(visible(self.text(index.row(), index.column()), 600))
            if role == Role.ToolTipRole
            else None
        )


class TableView(QTableView):
    entered_row = Signal()

    def __init__(self, name: str, rows: Rows) -> None:
        super().__init__()
        configured(self, accessibleName=name, showGrid=False, tabKeyNavigation=False, wordWrap=False)
        self.setModel(rows)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        rows.setParent(self)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.verticalHeader().hide()

    def stretch(self, column: int) -> None:
        self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.state() != self.State.EditingState:
            self.entered_row.emit()
        else:
            super().keyPressEvent(event)


class InContext(QStyledItemDelegate):
    """Paints a sentence with its match lit, and with the match's first word always at one place."""

    def __init__(self, view: QTableView, excerpt_at: Callable[[int], Excerpt], share_before: float) -> None:
        super().__init__(view)
        self._excerpt_at, self._share_before = excerpt_at, share_before

    def initStyleOption(self, option: QStyleOptionViewItem, index: Cell) -> None:
        """The style draws only the background."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Cell) -> None:
        super().paint(painter, option, index)
        excerpt, theme, look = self._excerpt_at(index.row()), current_theme(), QTextCharFormat()
        first = max(excerpt.span[0] - _WORDS_BEFORE, 0)
        forms = [visible(form) for form in excerpt.forms[first : excerpt.span[0] + _WORDS_AFTER]]
        look.setBackground(QColor(theme.flash))
        look.setForeground(QColor(theme.text))
        ranges, offset = [], 0
        for number, form in enumerate(forms, first):
            if number in excerpt.lit:
                ranges.append(lit := QTextLayout.FormatRange())
                lit.start, lit.length, lit.format = (
                    offset,
                    utf16_length(form) + (number + 1 in excerpt.lit),
                    look,
                )
            offset += utf16_length(form) + 1
        layout, flow = QTextLayout(text := " ".join(forms), option.font), QTextOption()
        is_mirrored = not text.isascii() and is_right_to_left(forms)
        flow.setWrapMode(QTextOption.WrapMode.NoWrap)
        flow.setTextDirection(
            Qt.LayoutDirection.RightToLeft if is_mirrored else Qt.LayoutDirection.LeftToRight
        )
        layout.setTextOption(flow)
        layout.setFormats(ranges)
        layout.beginLayout()
        (shaped := layout.createLine()).setLineWidth(100_000)
        layout.endLayout()
        box, start = option.rect.adjusted(4, 0, -4, 0), shaped.cursorToX(ranges[0].start if ranges else 0)
        anchor = box.x() + box.width() * (1 - self._share_before if is_mirrored else self._share_before)
        painter.save()
        painter.setClipRect(box)
        painter.setPen(QColor(theme.paper if option.state & option.state.State_Selected else theme.text))
        layout.draw(painter, QPointF(anchor - start[0], box.y() + (box.height() - shaped.height()) / 2))  # type: ignore[index]
        painter.restore()


class _Counts(Rows):
    """The first row and the first column have the totals."""

    def __init__(self) -> None:
        super().__init__()
        self.table = CrossTable({})

    def group(self, row: int, column: int) -> Group:
        return self.table.rows[row], self.table.columns[column]

    def text(self, row: int, column: int) -> str:
        return f"{count:,}" if (count := self.table.counts[self.group(row, column)]) else ""

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole and orientation == Qt.Orientation.Vertical:
            return visible(self.table.rows[section] or BLANK, 24) if section else "All"
        return super().headerData(section, orientation, role)

    def data(self, index: Cell, role: int = Role.DisplayRole) -> Any:
        return RIGHT if role == Role.TextAlignmentRole else super().data(index, role)


class CountTable(TableView):
    """Counts by one key or by two, largest first."""

    #: With a `Group`.
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        self._rows = _Counts()
        super().__init__(name, self._rows)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.setShowGrid(True)
        self.verticalHeader().show()
        self.horizontalHeader().setDefaultSectionSize(self.fontMetrics().horizontalAdvance("000,000") + 12)
        self.clicked.connect(self._choose)
        self.entered_row.connect(self._choose)

    def show_counts(self, table: CrossTable) -> None:
        self._rows.reset(0)
        self._rows.table, self._rows.headings = (
            table,
            ["All", *(value or BLANK for value in table.columns[1:])],
        )
        self._rows.reset(len(table.rows))

    def _choose(self) -> None:
        cell = self.currentIndex()
        if cell.isValid() and self._rows.table.counts[group := self._rows.group(cell.row(), cell.column())]:
            self.chosen.emit(group)

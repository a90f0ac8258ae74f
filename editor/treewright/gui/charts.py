"""Small charts."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from treewright.drawing.figure import visible

from .theme import current_theme
from .widgets import configured, tooltip

_BAR = Qt.ItemDataRole.UserRole
_MOST_BARS, _MOST_COLUMNS = 500, 80


class LineChart(QWidget):
    """Percentages over a stretch from 0 to 1."""

    def __init__(self, title: str) -> None:
        super().__init__(accessibleName=title, minimumHeight=150)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._title = title
        self.points: list[tuple[float, float]] = []

    def show_points(self, points: Sequence[tuple[float, float]]) -> None:
        self.points = list(points)
        self.setAccessibleDescription(", ".join(f"{value:.1f}" for _, value in points))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, plot = current_theme(), QRectF(self.rect()).adjusted(38, 32, -44, -12)
        align = Qt.AlignmentFlag

        def place(x: float, percent: float) -> QPointF:
            return QPointF(plot.left() + x * plot.width(), plot.bottom() - percent / 100 * plot.height())

        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            for percent in range(0, 101, 25):
                painter.setPen(QColor(theme.border))
                painter.drawLine(place(0, percent), place(1, percent))
                painter.setPen(QColor(theme.muted))
                painter.drawText(
                    QRectF(0, place(0, percent).y() - 10, 32, 20),
                    align.AlignRight | align.AlignVCenter,
                    str(percent),
                )
            painter.drawText(QRectF(8, 4, self.width(), 20), self._title)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.setBrush(QColor(theme.accent))
            points = [place(*point) for point in self.points]
            painter.drawPolyline(points)
            for point in points:
                painter.drawEllipse(point, 2, 2)
            if points:
                painter.drawText(points[-1] + QPointF(8, 4), f"{self.points[-1][1]:.1f}")


class _Bars(QStyledItemDelegate):
    """A label, a bar and a count."""

    label_width = 0

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(self.label_width + 190, option.fontMetrics.height() + 3)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        theme, rect, (label, count, share) = current_theme(), QRectF(option.rect), index.data(_BAR)
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            painter.fillRect(rect, QColor(theme.selection))
        name = QRectF(rect.x() + 4, rect.y(), self.label_width, rect.height())
        bar = QRectF(name.right() + 6, rect.y() + 4, max(share * 110, 1), rect.height() - 8)
        middle = Qt.AlignmentFlag.AlignVCenter
        painter.fillRect(bar, QColor(theme.accent))
        painter.setPen(QColor(theme.text))
        painter.drawText(name, middle | Qt.AlignmentFlag.AlignRight, visible(label, 24))
        painter.setPen(QColor(theme.muted))
        painter.drawText(QRectF(bar.right() + 4, rect.y(), 70, rect.height()), middle, f"{count:,}")


class BarChart(QListWidget):
    """Counts of labels, in as many columns as they need. It is a list, so keys and screen readers work in it."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        configured(self, uniformItemSizes=True, mouseTracking=True, frameShape=QFrame.Shape.NoFrame)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self._bars = _Bars(self)
        self.setItemDelegate(self._bars)
        self.itemActivated.connect(lambda item: self.chosen.emit(item.data(_BAR)[0]))
        if not self.style().styleHint(QStyle.StyleHint.SH_ItemView_ActivateItemOnSingleClick):
            self.itemClicked.connect(self.itemActivated)

    def show_counts(self, counts: Sequence[tuple[str, int]], total: int) -> None:
        """The commonest come first."""
        shown, place = counts[:_MOST_BARS], self.currentRow()
        widths = (self.fontMetrics().horizontalAdvance(visible(label, 24)) for label, _ in shown)
        self._bars.label_width = max(widths, default=0) + 2
        self.clear()
        for label, count in shown:
            item = QListWidgetItem(f"{label}: {count:,} ({count / total:.1%})", self)
            item.setToolTip(tooltip(item.text()))
            item.setData(_BAR, (label, count, count / counts[0][1]))
        self.setCurrentRow(min(place, len(shown) - 1))


class Histogram(QWidget):
    """Counts of whole numbers from 1. The last column gathers the rare long tail."""

    def __init__(self) -> None:
        super().__init__(mouseTracking=True)
        self.columns: list[tuple[str, int]] = []

    def show_counts(self, counts: Mapping[int, int]) -> None:
        last, tail = min(max(counts, default=0), _MOST_COLUMNS), sum(counts.values()) // 200
        while last > 10 and sum(count for number, count in counts.items() if number >= last - 1) <= tail:
            last -= 1
        self.columns = [(str(number), counts.get(number, 0)) for number in range(1, last + 1)]
        if beyond := sum(count for number, count in counts.items() if number > last):
            self.columns[-1] = (f"{last}+", self.columns[-1][1] + beyond)
        self.setAccessibleDescription(", ".join(f"{label}: {count}" for label, count in self.columns))
        self.update()

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(62, 14, -20, -24)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, plot, align = current_theme(), self._plot, Qt.AlignmentFlag
        most, step = max([1, *(count for _, count in self.columns)]), plot.width() / max(len(self.columns), 1)
        every = 1 if step > 24 else 5 if step > 6 else 10
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            for count in {0, most // 2, most}:
                y = plot.bottom() - count / most * plot.height()
                painter.setPen(QColor(theme.border))
                painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
                painter.setPen(QColor(theme.muted))
                painter.drawText(
                    QRectF(0, y - 10, 56, 20), align.AlignRight | align.AlignVCenter, f"{count:,}"
                )
            for number, (label, count) in enumerate(self.columns, 1):
                left, height = plot.left() + (number - 1) * step, count / most * plot.height()
                painter.fillRect(
                    QRectF(left, plot.bottom() - height, step * 0.8, height), QColor(theme.accent)
                )
                to_last = len(self.columns) - number
                if not to_last or ((number == 1 or number % every == 0) and to_last * step > 24):
                    painter.drawText(
                        QRectF(left + step * 0.4 - 20, plot.bottom(), 40, 22), align.AlignCenter, label
                    )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._plot.left()) / self._plot.width()
        label, count = (
            self.columns[int(share * len(self.columns))] if self.columns and 0 <= share < 1 else ("", 0)
        )
        QToolTip.showText(event.globalPosition().toPoint(), label and f"{label}: {count:,}", self)

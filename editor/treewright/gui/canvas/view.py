"""A figure that scrolls and zooms, with a small map of it when it is wider than the view."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget

from treewright.drawing.figure import Figure, Point, Rect

from ..theme import current_theme
from .painting import Emphasis, paint_figure, qt_rect

LEAST_ZOOM, MOST_ZOOM = 0.1, 4.0
_MAP_HEIGHT = 34


class FigureView(QAbstractScrollArea):
    zoomed = Signal(float)
    #: How far down the view the words stand, if there is room.
    baseline_share = 0.5
    #: A figure that is a little too wide, or too tall, is shrunk rather than cut off, down to this share of the zoom.
    least_shrinking, least_shrinking_for_height = 0.8, 0.65

    def __init__(self) -> None:
        super().__init__()
        self.figure, self.emphasis = Figure(), Emphasis()
        #: The zoom that the user has set, and whether the whole figure is to fit instead.
        self.zoom, self.fits = 1.0, False
        self.scale = 1.0
        self._origin = QPointF()
        self._map = _Map(self)
        self.setFrameShape(QFrame.Shape.NoFrame)
        # The map stands in for it.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setSingleStep(24)

    def show_figure(self, figure: Figure, emphasis: Emphasis | None = None) -> None:
        shift = (figure.baseline - self.figure.baseline) * self.scale
        self.figure, self.emphasis = figure, emphasis or Emphasis()
        top = self.verticalScrollBar().value()
        self._arrange()
        self.verticalScrollBar().setValue(round(top + shift))

    def set_zoom(self, zoom: float, fits: bool = False) -> None:
        middle = self.figure_point(QPointF(self.viewport().rect().center()))
        self.zoom, self.fits = min(max(zoom, LEAST_ZOOM), MOST_ZOOM), fits
        self._arrange()
        self.centre_on(middle.x)
        self.zoomed.emit(self.zoom)

    def _arrange(self) -> None:
        figure, room = self.figure, self.maximumViewportSize()
        width = room.width() - self.verticalScrollBar().sizeHint().width()
        height = self.height()
        across, least = width / max(figure.width, 1), self.zoom * self.least_shrinking_for_height

        def for_height(room: float) -> float:
            return min(self.zoom, max(room / max(figure.height, 1), least))

        self.scale = min(for_height(height), across)
        if self.fits:
            self.scale = min(across, height / max(figure.height, 1), max(self.zoom, 1.0))
        elif across < min(for_height(height), self.zoom * self.least_shrinking):
            self.scale = for_height(height - _MAP_HEIGHT)
        is_wide = figure.width * self.scale > width + 1
        self._map.setVisible(is_wide)
        self._map.forget()
        self.setViewportMargins(0, 0, 0, _MAP_HEIGHT * is_wide)
        self._map.setGeometry(0, height - _MAP_HEIGHT, width, _MAP_HEIGHT)
        height -= _MAP_HEIGHT * is_wide
        spare_width, spare_height = width - figure.width * self.scale, height - figure.height * self.scale
        # The words keep their height on screen from one edit, and one sentence, to the next.
        top = max(0, min(self.baseline_share * height - figure.baseline * self.scale, spare_height))
        self._origin = QPointF(max(spare_width, 0) if figure.is_right_to_left else 0, round(top))
        for bar, spare, size in (
            (self.horizontalScrollBar(), spare_width, width),
            (self.verticalScrollBar(), spare_height, height),
        ):
            bar.setRange(0, max(0, round(-spare)))
            bar.setPageStep(size)
        self.viewport().update()

    @property
    def transform(self) -> QTransform:
        x, y = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        # Half a pixel puts thin lines on pixels and not between them.
        return QTransform(
            self.scale, 0, 0, self.scale, self._origin.x() - x + 0.5, self._origin.y() - y + 0.5
        )

    def figure_point(self, position: QPointF) -> Point:
        point = self.transform.inverted()[0].map(position)
        return Point(point.x(), point.y())

    def view_rect(self, rect: Rect) -> QRect:
        return self.transform.mapRect(qt_rect(rect)).toRect()

    @property
    def visible_rect(self) -> Rect:
        corner, size = self.figure_point(QPointF()), self.viewport().size()
        return Rect(*corner, size.width() / self.scale, size.height() / self.scale)

    def centre_on(self, x: float) -> None:
        self.horizontalScrollBar().setValue(round(x * self.scale - self.viewport().width() / 2))

    def reveal(self, rect: Rect) -> None:
        """Scroll as little as shows `rect` with some of its surroundings."""
        shown, size = self.view_rect(rect), self.viewport().size()
        for bar, low, high, room, margin in (
            (self.horizontalScrollBar(), shown.left(), shown.right(), size.width(), size.width() // 4),
            (self.verticalScrollBar(), shown.top(), shown.bottom(), size.height(), 20),
        ):
            bar.setValue(bar.value() + (min(low - margin, 0) or max(high + margin - room, 0)))

    def paint_over(self, painter: QPainter) -> None:
        """For a subclass to add to the figure, in its coordinates."""

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.paper))
            painter.setTransform(self.transform)
            paint_figure(painter, self.figure, theme, self.emphasis, self.visible_rect)
            self.paint_over(painter)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self._map.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        delta = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.set_zoom(self.scale * 1.1 ** (delta.y() / 120))
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier or not self.verticalScrollBar().maximum():
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - (delta.x() or delta.y()))
        else:
            super().wheelEvent(event)


class _Map(QWidget):
    """The whole figure, squeezed into a strip. A click or a drag goes to that part."""

    def __init__(self, view: FigureView) -> None:
        super().__init__(view, toolTip="The whole sentence: click or drag")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._view = view
        self._picture: QPixmap | None = None
        self.hide()

    def forget(self) -> None:
        self._picture = None
        self.update()

    def _outline(self) -> QPixmap:
        figure, theme, ratio = self._view.figure, current_theme(), self.devicePixelRatioF()
        picture = QPixmap(self.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(QColor(theme.panel))
        across, down = self.width() / figure.width, self.height() / figure.height
        with QPainter(picture) as painter:
            painter.setPen(QColor(theme.muted))
            for line in figure.lines:
                painter.drawPolyline([QPointF(x * across, y * down) for x, y in line.points])
            for box in figure.boxes.values():
                painter.fillRect(
                    QRectF(box.x * across, box.y * down, box.width * across, 3), QColor(theme.muted)
                )
        return picture

    def paintEvent(self, event: QPaintEvent) -> None:
        self._picture = self._picture or self._outline()
        shown, across = self._view.visible_rect, self.width() / self._view.figure.width
        accent = QColor(current_theme().accent)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setPen(accent)
            accent.setAlpha(36)
            painter.setBrush(accent)
            painter.drawRect(QRectF(shown.x * across, 0, shown.width * across - 1, self.height() - 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._view.centre_on(event.position().x() / self.width() * self._view.figure.width)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

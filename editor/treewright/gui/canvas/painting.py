"""Painting a `Figure` with Qt, on the screen or in a file."""

from collections.abc import Collection
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTextLayout,
    QTextOption,
)

from treewright.drawing.figure import (
    FONTS,
    Face,
    Figure,
    Ink,
    Line,
    Point,
    Rect,
    Target,
    Text,
    arrowhead,
    rounded_corners,
)

from ..theme import Theme


class _Shaped(NamedTuple):
    layout: QTextLayout
    width: float
    ascent: float


@cache
def font_for(face: Face) -> QFont:
    font = QFont(QGuiApplication.font())
    size, bold, italic = FONTS[face]
    font.setPixelSize(size)
    font.setBold(bold)
    font.setItalic(italic)
    # Unhinted text keeps its proportions at any zoom, and on paper.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@lru_cache(maxsize=8192)
def _shaped(text: str, face: Face, is_right_to_left: bool) -> _Shaped:
    layout = QTextLayout(text, font_for(face))
    option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
    # Without the sentence's direction, a lone bracket is not mirrored.
    option.setTextDirection(
        Qt.LayoutDirection.RightToLeft if is_right_to_left else Qt.LayoutDirection.LeftToRight
    )
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return _Shaped(layout, line.naturalTextWidth(), line.ascent())


@lru_cache(maxsize=8192)
def measure(text: str, face: Face) -> float:
    return _shaped(text, face, False).width


def qt_rect(rect: Rect) -> QRectF:
    return QRectF(*rect)


@lru_cache(maxsize=1024)
def _outline(points: tuple[Point, ...]) -> tuple[QPainterPath, QPolygonF]:
    """A line's path, and its arrowhead."""
    line, path = Line(points, Ink.TEXT), QPainterPath(QPointF(*points[0]))
    for start, corner, end in rounded_corners(line):
        path.lineTo(*start)
        path.quadTo(*corner, *end)
    path.lineTo(*points[-1])
    return path, QPolygonF([QPointF(*point) for point in arrowhead(line)])


@cache
def _pen(colour: str, width: float = 1, is_dashed: bool = False) -> QPen:
    pen = QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap)
    if is_dashed:
        pen.setDashPattern([5 / width, 3 / width])
    return pen


@cache
def _underlining(colour: str) -> QPen:
    faint = QColor(colour)
    faint.setAlpha(130)
    return QPen(faint, 1, Qt.PenStyle.DotLine)


def paint_line(painter: QPainter, line: Line, colour: str, width: float = 1) -> None:
    (path, head), pen = _outline(line.points), _pen(colour, width, line.is_dashed)
    painter.strokePath(path, pen)
    if line.has_arrow:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(pen.brush())
        painter.drawConvexPolygon(head)


def paint_text(painter: QPainter, text: Text, colour: str, is_right_to_left: bool = False) -> None:
    layout, width, ascent = _shaped(text.text, text.face, is_right_to_left and text.face is Face.FORM)
    left, baseline = text.rect.x + (text.rect.width - width) / 2, text.baseline
    painter.setPen(_pen(colour))
    layout.draw(painter, QPointF(left, baseline - ascent))
    if text.is_dashed:
        painter.setPen(_underlining(colour))
        painter.drawLine(QPointF(left, baseline + 3), QPointF(left + width, baseline + 3))


def paint_patch(
    painter: QPainter, rect: Rect, fill: str, outline: str | None = None, radius: float = 5
) -> None:
    painter.setPen(QColor(outline) if outline else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(qt_rect(rect), radius, radius)


class Emphasis(NamedTuple):
    """What stands out from the figure."""

    #: Nodes and phrases.
    selected: Collection[str] = ()
    #: Pairs of node and column.
    lit: Collection[tuple[str, str]] = ()

    def is_lit(self, target: Target | None) -> bool:
        if not target or not self.lit:
            return False
        return target[:2] in self.lit or (target.column == "deprel" and (target.node, "head") in self.lit)


def paint_figure(
    painter: QPainter,
    figure: Figure,
    theme: Theme,
    emphasis: Emphasis | None = None,
    within: Rect | None = None,
) -> None:
    """Paint the parts of the figure that lie between the sides of `within`."""
    emphasis = emphasis or Emphasis()
    left, right = (within.x - 8, within.right + 8) if within else (0, figure.width)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    accent, paper = theme.accent, QColor(theme.paper)
    for node in emphasis.selected:
        if box := figure.boxes.get(node):
            paint_patch(painter, box, theme.selection, theme.accent, 6)
    for line in figure.lines:
        if min(line.points).x <= right and max(line.points).x >= left:
            if emphasis.is_lit(line.target):
                paint_line(painter, line._replace(is_dashed=False, has_arrow=False), theme.flash, 7)
            is_selected = line.target is not None and line.target.node in emphasis.selected
            paint_line(
                painter,
                line,
                accent if is_selected and line.ink in (Ink.TEXT, Ink.MUTED) else theme.colour(line.ink),
                2 if is_selected else 1,
            )
    for text in figure.texts:
        if left - text.rect.width <= text.rect.x <= right:
            is_selected = text.is_label and text.target is not None and text.target.node in emphasis.selected
            if (is_lit := emphasis.is_lit(text.target)) or is_selected:
                fill = theme.flash if is_lit else theme.paper
                paint_patch(painter, text.rect, fill, theme.accent if is_selected else None, 8)
            elif text.is_label:
                painter.fillRect(qt_rect(text.rect), paper)
            is_plain = text.ink in (Ink.TEXT, Ink.MUTED)
            paint_text(
                painter,
                text,
                accent if is_selected and is_plain else theme.colour(text.ink),
                figure.is_right_to_left,
            )

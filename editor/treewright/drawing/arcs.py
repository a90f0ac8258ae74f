"""Arcs over a row of columns, stacked so that no label meets another and nested arcs do not cross.

 ┌──── obj ────┐
 │     ┌ det ──┤        An arc is one level above every shorter arc that it shares a gap with.
 │     v       v        At a word, the legs of lower arcs stand further out.
saw   the   otters
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .figure import Face, Ink, Line, Measure, Point, Rect, Target, Text, line_height

LEVEL_HEIGHT = 26
LEG_SPACING = 7
_LABEL_PADDING = 4
#: The least line on either side of a label.
_SHOULDER = 7
#: On a long arc the label stays this near its word, so that both are on screen together.
_LABEL_REACH = 170


class ArcSpec(NamedTuple):
    #: Indices of columns. An arc without a head comes straight down from the top.
    head: int | None
    dependent: int
    label: str
    target: Target
    ink: Ink = Ink.TEXT
    is_dashed: bool = False
    face: Face = Face.LABEL
    is_label_dashed: bool = False

    @property
    def span(self) -> tuple[int, int]:
        other = self.dependent if self.head is None else self.head
        return min(other, self.dependent), max(other, self.dependent)


class Band:
    """The arcs on one side of the words."""

    def __init__(self, arcs: Sequence[ArcSpec], columns: int, measure: Measure) -> None:
        self.arcs = sorted(arcs, key=lambda arc: (arc.head is None, arc.span[1] - arc.span[0]))
        self._label_widths = [measure(arc.label, arc.face) + 2 * _LABEL_PADDING for arc in self.arcs]
        self._levels: list[int] = []
        heights, stacked = [0] * columns, [0] * columns
        for arc in self.arcs:
            left, right = arc.span
            if arc.head is None:
                stacked[left] += 1
                self._levels.append(max(heights) + stacked[left])
            else:
                self._levels.append(max(heights[left:right]) + 1)
                heights[left:right] = [self._levels[-1]] * (right - left)
        self.height = max(self._levels, default=0) * LEVEL_HEIGHT + (LEVEL_HEIGHT / 2 + 4) * bool(arcs)
        legs: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
        for number, (arc, level) in enumerate(zip(self.arcs, self._levels, strict=True)):
            left, right = arc.span
            legs[left].append((0, level, number) if arc.head is None else (1, -level, number))
            if arc.head is not None:
                legs[right].append((-1, level, number))
        #: How far from its column's centre each arc's leg stands, by column and arc.
        self._offsets = {
            (column, number): (place - (len(here) - 1) / 2) * LEG_SPACING
            for column, here in legs.items()
            for place, (_, _, number) in enumerate(sorted(here))
        }
        #: The width that each column needs for its legs, and for the label of an arc without a head.
        self.least_widths = [len(legs.get(column, ())) * LEG_SPACING + 0.0 for column in range(columns)]
        for number, arc in enumerate(self.arcs):
            if arc.head is None:
                needed = self._label_widths[number] + 2 * abs(self._offsets[arc.dependent, number])
                self.least_widths[arc.dependent] = max(self.least_widths[arc.dependent], needed)

    def least_distances(self) -> Iterator[tuple[int, int, float]]:
        """Pairs of columns, and how far apart their centres must be for the label between them."""
        for number, arc in enumerate(self.arcs):
            if arc.head is not None:
                left, right = arc.span
                inset = self._offsets[left, number] - self._offsets[right, number]
                yield left, right, self._label_widths[number] + 2 * _SHOULDER + inset

    def draw(self, centres: Sequence[float], foot: float, upward: bool) -> tuple[list[Line], list[Text]]:
        """The lines and labels, with the legs standing on `foot`."""
        lines, texts = [], []
        for number, arc in enumerate(self.arcs):
            y = foot + (self._levels[number] * LEVEL_HEIGHT + 4) * (-1 if upward else 1)
            end = middle = centres[arc.dependent] + self._offsets[arc.dependent, number]
            points: tuple[Point, ...] = (Point(end, y), Point(end, foot))
            if arc.head is not None:
                start = centres[arc.head] + self._offsets[arc.head, number]
                points = (Point(start, foot), Point(start, y), *points)
                reach = max(_LABEL_REACH, self._label_widths[number])
                middle = min(max((start + end) / 2, end - reach), end + reach)
            lines.append(Line(points, arc.ink, arc.target, arc.is_dashed, has_arrow=True))
            height = line_height(arc.face)
            rect = Rect.around(middle, y - height / 2, self._label_widths[number], height)
            texts.append(Text(rect, arc.label, arc.face, arc.ink, arc.target, True, arc.is_label_dashed))
        return lines, texts


def place_columns(
    widths: Sequence[float], distances: Sequence[tuple[int, int, float]], gap: float, margin: float
) -> list[float]:
    """The centres of columns that keep their widths apart, and each pair in `distances` at least that far."""
    steps = [(a + b) / 2 + gap for a, b in pairwise(widths)]
    for left, right, least in sorted(distances, key=lambda need: need[1] - need[0]):
        if (lacking := least - sum(steps[left:right])) > 0:
            steps[left:right] = [step + lacking / (right - left) for step in steps[left:right]]
    centres = [margin + widths[0] / 2] if widths else []
    for step in steps:
        centres.append(centres[-1] + step)
    return centres

"""Labelled brackets under runs of words, added below a finished figure."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from .dependencies import MARGIN
from .figure import Face, Figure, Ink, Line, Measure, Point, Rect, Text, line_height

_ROW = 27


class SpanLabel(NamedTuple):
    #: The IDs of the first and last word.
    first: str
    last: str
    text: str
    ink: Ink


def with_spans(figure: Figure, labels: Sequence[SpanLabel], measure: Measure) -> Figure:
    """Each label takes the first row below those that it would touch."""
    figure, top = replace(figure, texts=[*figure.texts], lines=[*figure.lines]), figure.height - MARGIN + 4
    taken: list[tuple[float, float, int]] = []
    for label in labels:
        if boxes := [figure.boxes[node] for node in (label.first, label.last) if node in figure.boxes]:
            left, right = min(box.x for box in boxes) + 2, max(box.right for box in boxes) - 2
            width = measure(label.text, Face.LABEL) + 8
            start = max((left + right - width) / 2, 4)
            extent = min(left, start), max(right, start + width)
            row = 1 + max(
                (row for low, high, row in taken if low < extent[1] and extent[0] < high), default=-1
            )
            taken.append((*extent, row))
            y = top + row * _ROW
            figure.lines.append(
                Line((Point(left, y), Point(left, y + 4), Point(right, y + 4), Point(right, y)), label.ink)
            )
            figure.texts.append(
                Text(Rect(start, y + 5, width, line_height(Face.LABEL)), label.text, Face.LABEL, label.ink)
            )
            figure.width, figure.height = (
                max(figure.width, extent[1] + 4),
                max(figure.height, y + _ROW + MARGIN / 2),
            )
    return figure

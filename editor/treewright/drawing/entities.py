"""A sentence as running text, with a labelled bracket under each mention.

The otters of Monterey Bay groom
              └── place ──┘
└──────── animal ─────────┘
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from treewright.treebank import Item, Sentence

from .arcs import place_columns
from .dependencies import MARGIN, MOST_NODES, draw_dependencies
from .figure import (
    Face,
    Figure,
    Ink,
    Line,
    Measure,
    Point,
    Rect,
    Target,
    Text,
    is_right_to_left,
    line_height,
    visible,
)

_LEVEL, _LINE_GAP, _PADDING = 23, 20, 10
_INKS = (Ink.ACCENT, Ink.GOOD, Ink.ENHANCED, Ink.WARNING)


def name_of(mention: Item) -> str:
    """What stands for a mention in `Target.node`."""
    return "..".join(mention.nodes)


def _levels(spans: Sequence[range], columns: int) -> list[int]:
    """Each span lies below all the shorter ones that it meets."""
    depths, levels = [0] * columns, [0] * len(spans)
    for number, span in sorted(enumerate(spans), key=lambda pair: len(pair[1])):
        levels[number] = max(depths[span.start : span.stop])
        depths[span.start : span.stop] = [levels[number] + 1] * len(span)
    return levels


def _line_starts(widths: Sequence[float], spans: Sequence[range], room: float) -> Iterator[int]:
    """A line ends before a mention that it cannot hold, unless that would leave it half empty."""
    start = 0
    while start < len(widths):
        yield start
        edges = place_columns(widths[start:], (), 0, 0)
        fitting = sum(centre + width / 2 <= room for centre, width in zip(edges, widths[start:], strict=True))
        stop = start + max(fitting, 1)
        cut = [
            span.start for span in spans if span.start < stop < span.stop and span.start > start + fitting / 2
        ]
        start = min(cut, default=stop)


def draw_entities(
    sentence: Sentence,
    mentions: Sequence[Item],
    measure: Measure,
    width: float = 900,
    remarks: Mapping[Item, str] | None = None,
) -> Figure:
    """The text is wrapped to `width`. A mention's remark follows its type."""
    nodes = sentence.nodes
    if not 0 < len(nodes) <= MOST_NODES:
        return draw_dependencies(sentence, measure)
    column_of = sentence.node_indices
    forms = [f"[{visible(node.form)}]" if node.is_empty_node else visible(node.form) for node in nodes]
    spans = [range(column_of[item.nodes[0]], column_of[item.nodes[1]] + 1) for item in mentions]
    faces = [Face.SUGGESTED_LABEL if item.is_suggested else Face.LABEL for item in mentions]
    labels = [(visible(item.label, 24) or "?") + (remarks or {}).get(item, "") for item in mentions]
    needs = [measure(label, face) + 6 for label, face in zip(labels, faces, strict=True)]
    widths = [max(measure(form, Face.FORM), 6) + _PADDING for form in forms]
    for span, need in sorted(zip(spans, needs, strict=True), key=lambda pair: len(pair[0])):
        lacking = max(need + 2 * _PADDING - sum(widths[span.start : span.stop]), 0)
        for column in span:
            widths[column] += lacking / len(span)

    figure, top, height = Figure(baseline=MARGIN), float(MARGIN), line_height(Face.FORM)
    levels, labelled = _levels(spans, len(nodes)), set[int]()
    for start, stop in pairwise([*_line_starts(widths, spans, width - 2 * MARGIN), len(nodes)]):
        for column, centre in enumerate(place_columns(widths[start:stop], (), 0, MARGIN), start):
            box = figure.boxes[nodes[column].id] = Rect.around(centre, top, widths[column], height)
            figure.texts.append(
                Text(box, forms[column], Face.FORM, Ink.TEXT, Target(nodes[column].id, "form"))
            )
            figure.width = max(figure.width, box.right + MARGIN)
        here = [n for n, span in enumerate(spans) if span.start < stop and start < span.stop]
        for n in here:
            item, span, y = mentions[n], spans[n], top + height + 13 + levels[n] * _LEVEL
            left = figure.boxes[nodes[max(span.start, start)].id].x + 3
            right = figure.boxes[nodes[min(span.stop, stop) - 1].id].right - 3
            ink = Ink.MUTED if item.is_suggested else _INKS[sum(item.label.encode()) % len(_INKS)]
            points = [Point(left, y - 9)] * (span.start >= start) + [Point(left, y), Point(right, y)]
            points += [Point(right, y - 9)] * (span.stop <= stop)
            target = Target(name_of(item), "entities")
            figure.lines.append(Line(tuple(points), ink, target, item.is_suggested))
            if right - left >= needs[n] or (span.stop <= stop and n not in labelled):
                labelled.add(n)
                centre = max((left + right) / 2, needs[n] / 2)
                rect = Rect.around(centre, y - line_height(faces[n]) / 2, needs[n], line_height(faces[n]))
                figure.texts.append(Text(rect, labels[n], faces[n], ink, target, is_label=True))
        top += height + _LINE_GAP + _LEVEL * max((levels[n] + 1 for n in here), default=0)
    figure.height = top - _LINE_GAP + MARGIN
    return figure.mirrored() if is_right_to_left(node.form for node in nodes) else figure

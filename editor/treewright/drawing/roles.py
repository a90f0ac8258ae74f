"""One predicate's arguments as arcs under the words, and below them a row for each of the other predicates.

Otters   try    to   swim
       try.01       swim.01
  ^─ARG0─┘└───ARG1────^
 ARG0 ·············· swim.01
"""

from collections.abc import Sequence

from treewright.treebank import Item, Sentence
from treewright.treebank.layers.roles import arguments, predicates

from .arcs import ArcSpec, Band, place_columns
from .dependencies import MARGIN, MOST_NODES, WORD_GAP, draw_dependencies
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
from .words import WordBlocks

#: In `Target.column`, this is followed by the ID of the predicate.
ROLE_OF = "role of "
SENSE = "sense"
_ROW = 22


def _label(item: Item, centre: float, top: float, face: Face, ink: Ink, measure: Measure) -> Text:
    label = visible(item.label, 30)
    target = Target(item.nodes[-1], SENSE if len(item.nodes) == 1 else ROLE_OF + item.nodes[0])
    rect = Rect.around(centre, top, measure(label, face) + 8, line_height(face))
    return Text(rect, label, face, ink, target, True, item.is_suggested)


def _arc(item: Item, column_of: dict[str, int]) -> ArcSpec:
    predicate, node = item.nodes
    return ArcSpec(
        column_of[predicate] if predicate != node else None,
        column_of[node],
        visible(item.label, 30),
        Target(node, ROLE_OF + predicate),
        Ink.MUTED if item.is_suggested else Ink.ACCENT,
        item.is_suggested,
        Face.SUGGESTED_LABEL if item.is_suggested else Face.LABEL,
    )


def draw_roles(sentence: Sentence, items: Sequence[Item], current: str | None, measure: Measure) -> Figure:
    """`current` is the ID of the predicate whose arguments are arcs. The words stand still whichever it is."""
    nodes = sentence.nodes
    if not 0 < len(nodes) <= MOST_NODES:
        return draw_dependencies(sentence, measure)
    column_of = sentence.node_indices
    roles: dict[str, list[Item]] = {}
    for item in sorted(arguments(items), key=lambda item: column_of[item.nodes[0]]):
        roles.setdefault(item.nodes[0], []).append(item)
    bands = {
        predicate: Band([_arc(item, column_of) for item in own], len(nodes), measure)
        for predicate, own in roles.items()
    }
    blocks = WordBlocks(sentence, nodes, (), (), measure)
    widths = blocks.widths
    for item in items:
        column, face = column_of[item.nodes[-1]], Face.STRONG_TAG if len(item.nodes) == 1 else Face.TAG
        widths[column] = max(widths[column], measure(visible(item.label, 30), face) + 8)
    distances = [need for band in bands.values() for need in band.least_distances()]
    centres = place_columns(widths, distances, WORD_GAP, MARGIN)

    figure = Figure(
        centres[-1] + widths[-1] / 2 + MARGIN, baseline=MARGIN, texts=blocks.draw(centres, MARGIN)
    )
    for node, centre, width in zip(nodes, centres, widths, strict=True):
        figure.boxes[node.id] = Rect.around(centre, MARGIN, width, blocks.height)
    top, senses = MARGIN + blocks.height + 2, {item.nodes[0]: item for item in predicates(items)}
    for node_id, item in senses.items():
        face, ink = (Face.STRONG_TAG, Ink.ACCENT) if node_id == current else (Face.TAG, Ink.TEXT)
        figure.texts.append(_label(item, centres[column_of[node_id]], top, face, ink, measure))
    top += line_height(Face.TAG) + 2
    if current in bands:
        lines, labels = bands[current].draw(centres, top, upward=False)
        figure.lines, figure.texts = lines, figure.texts + labels
    top += max((band.height for band in bands.values()), default=0) + _ROW
    for predicate, own in roles.items():
        if predicate != current:
            row = [*own, senses.get(predicate, Item((predicate,), "?"))]
            places = [centres[column_of[item.nodes[-1]]] for item in row]
            y = top + line_height(Face.TAG) / 2
            figure.lines.append(Line((Point(min(places), y), Point(max(places), y)), Ink.MUTED))
            for item, centre in zip(row, places, strict=True):
                face = Face.DETAIL if item.is_suggested else Face.TAG
                face = Face.STRONG_TAG if len(item.nodes) == 1 else face
                figure.texts.append(_label(item, centre, top, face, Ink.MUTED, measure))
            top += _ROW
    figure.height = top + MARGIN
    return figure.mirrored() if is_right_to_left(node.form for node in nodes) else figure

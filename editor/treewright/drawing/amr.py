"""An AMR graph under its sentence: a tidy tree, in which a re-entrancy is a leaf that names its node again."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from treewright.treebank import Sentence
from treewright.treebank.amr.graph import Graph
from treewright.treebank.layers.amr import LAYER

from .dependencies import MOST_NODES, draw_dependencies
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
    stacked,
    visible,
)

#: The columns of a branch's `Target`.
VALUE, ROLE = "value", "role"
_MARGIN, _GAP, _LEVEL = 16, 12, 84
_NODE_HEIGHT = 24
_USUAL_WIDTH = 640


def name_of(place: int) -> str:
    """What a figure calls a branch, beside the IDs of its words."""
    return f"@{place}"


def place_named(name: str | None) -> int | None:
    return int(name[1:]) if name and name.startswith("@") else None


def draw_words(sentence: Sentence, aligned: Collection[int], measure: Measure, width: float) -> Figure:
    """The words in lines of at most `width`. Those that the graph has not aligned are fainter."""
    figure, x, y = Figure(), float(_MARGIN), _MARGIN / 2
    for index, word in enumerate(sentence.words):
        form = visible(word.form)
        wide = max(measure(form, Face.FORM), 6) + 6
        if x > _MARGIN and x + wide > width - _MARGIN:
            x, y = _MARGIN, y + line_height(Face.FORM) + 4
        box = figure.boxes[word.id] = Rect(x, y, wide, line_height(Face.FORM))
        ink = Ink.TEXT if index in aligned or not aligned else Ink.MUTED
        figure.texts.append(Text(box, form, Face.FORM, ink, Target(word.id, "form")))
        x = box.right
        figure.width, figure.height = max(figure.width, x + _MARGIN), box.bottom + 6
    return figure.mirrored() if is_right_to_left(word.form for word in sentence.words) else figure


def draw_remarks(lines: Sequence[str], ink: Ink, measure: Measure, face: Face = Face.LABEL) -> Figure:
    height = line_height(face)
    texts = [
        Text(Rect(_MARGIN, number * height, measure(text, face), height), text, face, ink)
        for number, text in enumerate(visible(line, 90) for line in lines)
    ]
    width = max((text.rect.right for text in texts), default=0) + _MARGIN
    return Figure(width, len(lines) * height + 4, texts=texts)


class _Look(NamedTuple):
    #: With its variable, where that is needed to tell nodes apart.
    value: str
    face: Face
    #: The aligned words.
    detail: str
    role: str


def _looks(graph: Graph, forms: Sequence[str]) -> list[_Look]:
    concepts = Counter(branch.concept for branch in graph.branches)
    looks = []
    for place, branch in enumerate(graph.branches):
        value = visible(graph.value(place), 32)
        if concepts[graph.value(place)] > 1 and not graph.is_constant(place):
            value = f"{visible(branch.target, 8)} / {value}"
        words = visible(" ".join(forms[word] for word in branch.words if word < len(forms)), 20)
        face = Face.PHRASE if branch.concept and not branch.is_value_suggested else Face.LABEL
        looks.append(_Look(value, face, words, visible(branch.role, 24)))
    return looks


def _centres(graph: Graph, widths: Sequence[float]) -> list[float]:
    """Subtrees stand as close as their outlines allow, with each parent over the middle of its children."""
    offsets = [0.0] * len(widths)
    outlines: dict[int, list[tuple[float, float]]] = {}
    for place in reversed(range(len(widths))):
        below: list[tuple[float, float]] = []
        for child in (children := graph.children[place]):
            own = outlines.pop(child)
            offsets[child] = shift = max(
                (a[1] - b[0] + _GAP for a, b in zip(below, own, strict=False)), default=0
            )
            joined = [
                (below[n][0] if n < len(below) else a + shift, b + shift) for n, (a, b) in enumerate(own)
            ]
            below = joined + below[len(own) :]
        middle = offsets[children[-1]] / 2 if children else 0
        for child in children:
            offsets[child] -= middle
        outlines[place] = [
            (-widths[place] / 2, widths[place] / 2),
            *((a - middle, b - middle) for a, b in below),
        ]
    offsets[0] = _MARGIN - min(left for left, _ in outlines[0])
    for place, branch in enumerate(graph.branches[1:], 1):
        offsets[place] += offsets[graph.places[branch.parent]]
    return offsets


def draw_graph(
    graph: Graph,
    forms: Sequence[str],
    measure: Measure,
    flagged: Collection[tuple[int, str]] = (),
    flag: Ink = Ink.WARNING,
) -> Figure:
    """`flagged` has pairs of a place and `VALUE` or `ROLE`, to be drawn in the ink `flag`."""
    looks = _looks(graph, forms)
    sizes = [max(measure(look.value, look.face) + 16, 28) for look in looks]
    widths = [
        max(size, measure(look.detail, Face.DETAIL), measure(look.role, Face.LABEL) + 8)
        for size, look in zip(sizes, looks, strict=True)
    ]
    figure, stems = Figure(), []
    for place, (branch, look, x) in enumerate(
        zip(graph.branches, looks, _centres(graph, widths), strict=True)
    ):
        name, top = name_of(place), _MARGIN + graph.depths[place] * _LEVEL
        box = figure.boxes[name] = Rect.around(x, top, sizes[place], _NODE_HEIGHT)
        is_reference, is_suggested = graph.home(place) != place, branch.is_value_suggested
        ink = Ink.ENHANCED if is_reference else Ink.MUTED if is_suggested else Ink.TEXT
        ink = flag if (place, VALUE) in flagged else ink
        figure.texts.append(Text(box.grown(-2), look.value, look.face, ink, Target(name, VALUE)))
        if branch.concept or is_suggested:
            corners = [
                (x, top),
                (box.right, top),
                (box.right, box.bottom),
                (box.x, box.bottom),
                (box.x, top),
                (x, top),
            ]
            outline_ink = flag if ink is flag else Ink.MUTED
            figure.lines.append(Line(tuple(Point(*c) for c in corners), outline_ink, None, is_suggested))
        stems.append(Point(x, box.bottom))
        if look.detail:
            rect = Rect.around(x, box.bottom + 1, measure(look.detail, Face.DETAIL), 15)
            figure.texts.append(Text(rect, look.detail, Face.DETAIL, Ink.MUTED))
            stems[-1] = Point(x, rect.bottom)
        figure.width = max(figure.width, x + widths[place] / 2 + _MARGIN)
        figure.height = max(figure.height, box.bottom + 2 * _MARGIN)
        if not place:
            continue
        start, bar, is_suggested = stems[graph.places[branch.parent]], top - 38, branch.is_role_suggested
        ink = Ink.ENHANCED if is_reference else Ink.MUTED if is_suggested else Ink.TEXT
        ink, target = flag if (place, ROLE) in flagged else ink, Target(name, ROLE)
        bends = (Point(start.x, bar), Point(x, bar)) if abs(start.x - x) > 0.5 else ()
        figure.lines.append(Line((start, *bends, Point(x, top)), ink, target, is_suggested, True))
        face = Face.SUGGESTED_LABEL if is_suggested else Face.LABEL
        rect = Rect.around(x, top - 29, measure(look.role, face) + 8, 17)
        figure.texts.append(Text(rect, look.role, face, ink, target, is_label=True))
    return figure


def draw_amr(
    sentence: Sentence,
    measure: Measure,
    width: float = _USUAL_WIDTH,
    flagged: Collection[tuple[int, str]] = (),
) -> Figure:
    """The words, and under them the graph, or why it cannot be read."""
    if len(sentence.words) > MOST_NODES:
        return draw_dependencies(sentence, measure)
    graph = LAYER.graph(sentence)
    aligned = {word for branch in graph.branches for word in branch.words} if graph else set()
    figures = [draw_words(sentence, aligned, measure, width)]
    if graph:
        figures.append(draw_graph(graph, [word.form for word in sentence.words], measure, flagged))
    elif fault := LAYER.fault(sentence):
        figures.append(draw_remarks([f"⚠ {fault}"], Ink.ERROR, measure))
    return stacked(figures)

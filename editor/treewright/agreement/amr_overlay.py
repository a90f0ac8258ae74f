"""Annotators' graphs of one sentence, each with the triples in which it differs."""

from collections.abc import Iterable
from typing import cast

from treewright.drawing.amr import ROLE, VALUE, draw_amr, draw_graph, draw_remarks
from treewright.drawing.figure import Face, Figure, Ink, Measure, stacked
from treewright.treebank import Sentence
from treewright.treebank.amr.graph import INSTANCE, TOP, Graph, Triple
from treewright.treebank.amr.smatch import differences, smatch
from treewright.treebank.layers.amr import LAYER, graph_in
from treewright.treebank.layers.layer import Item

from .disputes import Dispute
from .overlay import INKS, who


def parts_with(graph: Graph | None, triples: Iterable[Triple]) -> set[tuple[int, str]]:
    """The places that say these triples, as `draw_graph` flags them."""
    if graph is None:
        return set()
    parts = {(graph.triples[t], VALUE if t.role in (INSTANCE, TOP) else ROLE) for t in triples}
    return parts | {(place, VALUE) for place, _ in parts if not graph.branches[place].concept}


def _with_remarks(drawn: Figure, remarks: Figure) -> Figure:
    """Side by side, and with nothing to click: only the sentence's own graph can be edited."""
    texts = [text._replace(target=None) for text in drawn.texts]
    texts += [text._replace(rect=text.rect._replace(x=text.rect.x + drawn.width)) for text in remarks.texts]
    lines = [line._replace(target=None) for line in drawn.lines]
    return Figure(drawn.width + remarks.width, max(drawn.height, remarks.height), 0, texts, lines)


def draw_answers(sentence: Sentence, dispute: Dispute, measure: Measure, width: float) -> Figure:
    """The sentence's graph as it stands, and under it how each answer differs from that."""
    current, forms = LAYER.graph(sentence), [word.form for word in sentence.words]
    figures, disputed = [], set()
    for number, option in enumerate(dispute.options):
        graph, ink = graph_in(cast("tuple[Item, ...]", option.value)), INKS[number % len(INKS)]
        result = smatch(current, graph)
        disputed |= parts_with(current, result.only_first)
        verdict = "the graph above" if result.is_full else f"Smatch {result.score:.1f} with the graph above"
        figures.append(draw_remarks([f"{number + 1} · {who(option)}: {verdict}"], ink, measure, Face.PHRASE))
        if graph and not result.is_full:
            drawn = draw_graph(graph, forms, measure, parts_with(graph, result.only_second), ink)
            figures.append(_with_remarks(drawn, draw_remarks(differences(current, graph), Ink.TEXT, measure)))
    return stacked([draw_amr(sentence, measure, width, disputed), *figures])

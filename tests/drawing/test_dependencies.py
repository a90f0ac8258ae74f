import itertools

import pytest

import treewright
from geometry import overlapping_texts
from support import CASES, case, sentence
from treewright.drawing.dependencies import Enhanced, Look, draw_dependencies
from treewright.drawing.words import ROWS
from treewright.gui.canvas.painting import measure

pytestmark = pytest.mark.usefixtures("qapp")


def crossings(figure):
    """Pairs of an upright and a level stretch of two basic arcs that meet."""
    stretches = [
        (n, *pair)
        for n, line in enumerate(figure.lines)
        if line.target and line.target.column == "deprel"
        for pair in itertools.pairwise(line.points)
    ]
    upright = [(n, a.x, min(a.y, b.y), max(a.y, b.y)) for n, a, b in stretches if a.x == b.x]
    level = [(n, a.y, min(a.x, b.x), max(a.x, b.x)) for n, a, b in stretches if a.x != b.x]
    return [
        (n, m)
        for n, x, top, bottom in upright
        for m, y, left, right in level
        if n != m and left <= x <= right and top <= y <= bottom
    ]


def is_projective(heads):
    spans = [sorted((head, word)) for word, head in enumerate(heads, 1)]
    return not any(a < c < b < d for (a, b), (c, d) in itertools.permutations(spans, 2))


@pytest.mark.parametrize(
    "treebank",
    [
        "cop_scriptorium",
        "en_ewt",
        "fr_sequoia",
        "he_iahltknesset",
        "mr_ufal",
        "th_tud",
        "ug_udt",
        "vi_vtb",
        "wo_wtb",
        "zh_gsdsimp",
    ],
)
def test_no_label_overlaps_and_no_projective_arcs_cross(data, treebank):
    for one in treewright.read(data / "ud" / treebank / "dev.conllu"):
        figure = draw_dependencies(one, measure)
        assert list(overlapping_texts(figure)) == [], one.sent_id
        assert (crossings(figure) == []) == is_projective(one.heads), one.sent_id
        assert all(text.rect.x >= 0 and text.rect.right <= figure.width for text in figure.texts)


def test_every_broken_case_draws_with_every_row():
    for path in sorted(set(CASES.glob("*.conllu*")) - {case("utf16"), case("cp1252")}):
        for one in treewright.read(path):
            figure = draw_dependencies(one, measure, Look(ROWS, Enhanced.ALL))
            assert list(overlapping_texts(figure)) == [], path.name
            assert figure.boxes.keys() >= {node.id for node in one.nodes}
            labelled = {text.target.node for text in figure.texts if text.target.column == "deprel"}
            assert labelled == {word.id for word in one.words if (word.head, word.deprel) != ("_", "_")}


def test_right_to_left_sentences_are_mirrored():
    for spec, is_mirrored in (("שלום ( עולם", True), ("say שלום now", False)):
        boxes = draw_dependencies(sentence(spec), measure).boxes
        assert (boxes["1"].x > boxes["3"].x) == is_mirrored


def test_invisible_characters_are_shown():
    figure = draw_dependencies(treewright.read(case("form_zero_width"))[0], measure)
    assert "‹FEFF›ot‹200B›ter" in [text.text for text in figure.texts]


def test_suggestions_differ_by_more_than_colour():
    one = sentence("Otters/NOUN/2/nsubj swim/VERB/0/root")
    for version, is_dashed in ((one, False), (treewright.edits.as_suggestions(one, "tool"), True)):
        figure = draw_dependencies(version, measure)
        parts = [*figure.lines, *(text for text in figure.texts if text.target.column == "upos")]
        assert [part.is_dashed for part in parts] == [is_dashed] * 4

import itertools

import pytest

import treewright
from geometry import overlapping_texts
from support import CASES, tree
from treewright.drawing.phrases import PhraseLook, draw_phrases
from treewright.gui.canvas.painting import measure

pytestmark = pytest.mark.usefixtures("qapp")


def faults(figure):
    """Lines that cross each other, or pass through a text."""
    strokes = [sorted(line.points) for line in figure.lines]
    upright = [(a.x, a.y, b.y) for a, b in strokes if a.x == b.x]
    level = [(a.y, a.x, b.x) for a, b in strokes if a.y == b.y]
    for (x, top, bottom), (y, left, right) in itertools.product(upright, level):
        if left < x < right and top < y < bottom:
            yield x, y
    for (x, top, bottom), text in itertools.product(upright, figure.texts):
        if (
            text.rect.x < x < text.rect.right
            and top < text.rect.bottom - 0.01
            and text.rect.y < bottom - 0.01
        ):
            yield text.text


@pytest.mark.parametrize(
    "name", ["icepahc/1883.voggur.nar-fic.psd", "keyaki/wikipedia_KYOTO_10.psd", "craft/dev/17244351.tree"]
)
def test_no_lines_cross_and_no_labels_overlap(data, name):
    for one in treewright.read(data / "brackets" / name):
        figure = draw_phrases(one, measure, PhraseLook(rows=["lemma"]))
        assert [*overlapping_texts(figure), *faults(figure)] == [], one.text
        lefts = [figure.boxes[word.id].x for word in one.words]
        assert lefts == sorted(lefts)


def test_every_case_draws():
    for one in (one for path in CASES.glob("br_*") for one in treewright.read(path)):
        assert draw_phrases(one, measure).boxes.keys() >= {word.id for word in one.words}


def test_a_folded_phrase_shows_its_words_under_one_roof():
    figure = draw_phrases(
        tree("(ROOT (S (NP (DT the) (NN otter)) (VBD swam)))"), measure, PhraseLook(folded={(0, 0)})
    )
    assert {text.text for text in figure.texts} == {"ROOT", "S", "NP", "the otter", "VBD", "swam"}

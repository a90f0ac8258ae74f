import random

import pytest

import treewright
from support import random_edit, sentence
from treewright import Treebank, edits
from treewright.agreement.merge import merge
from treewright.agreement.merge_fields import merge_sentence
from treewright.workspace.opening import new_document

BASE = sentence("a/X/0/root b/X/1/dep c/X/1/dep", sent_id="s", text="a b c")


def merged(base, ours, theirs):
    result = list(ours)
    for hunk in reversed(merge(*(Treebank(list(version)) for version in (base, ours, theirs)))):
        assert hunk.merged is not None
        result[hunk.start : hunk.start + len(hunk.ours)] = hunk.merged
    return result


def test_different_fields_of_one_word_merge():
    ours = edits.set_cell(BASE, "2", "feats", "Case=Nom").with_meta("text_en", "x")
    theirs = edits.set_cell(edits.attach(BASE, "2", "3"), "2", "feats", "Number=Sing").with_meta("note", "y")
    both = merge_sentence(BASE, ours, theirs)
    assert (both.words[1].feats, both.words[1].head, both.meta("text_en"), both.meta("note")) == (
        "Case=Nom|Number=Sing",
        "3",
        "x",
        "y",
    )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (edits.set_cell(BASE, "2", "upos", "A"), edits.set_cell(BASE, "2", "upos", "B")),
        (edits.attach(BASE, "2", "3"), edits.attach(BASE, "3", "2")),
        (edits.delete_word(BASE, "2"), edits.set_cell(BASE, "3", "upos", "B")),
        (BASE.with_meta("text_en", "x"), BASE.with_meta("text_en", "y")),
        (edits.set_cell(BASE, "1", "form", "x"), edits.set_cell(BASE, "3", "form", "y")),
    ],
)
def test_clashes_and_broken_trees_are_conflicts(ours, theirs):
    assert merge_sentence(BASE, ours, theirs) is None
    assert merge_sentence(BASE, theirs, ours) is None


def test_a_person_outranks_a_parser():
    blank = sentence("a")
    parsed, human = edits.as_suggestions(sentence("a/NOUN"), "tool"), sentence("a/VERB")
    assert merge_sentence(blank, parsed, human) == merge_sentence(blank, human, parsed) == human


def test_both_sides_add_sentences():
    a, b, c = (sentence(form) for form in "abc")
    assert merged([a], [a, b], [a, c, b]) == [a, b, c]


@pytest.mark.parametrize("seed", range(20))
def test_random_edits_to_different_parts_merge_exactly(data, seed):
    rng, source = random.Random(seed), treewright.read(data / "ud/en_ewt/dev.conllu")
    start = rng.randrange(1900)
    top, middle, bottom = (
        source[start : start + 6],
        source[start + 6 : start + 7],
        source[start + 7 : start + 13],
    )
    documents = [new_document(part) for part in (top, bottom)]
    for document in documents * 12:
        random_edit(document, rng)
    new_top, new_bottom = (list(document.treebank) for document in documents)
    ours, theirs = new_top + middle + bottom, top + middle + new_bottom
    for versions in ((ours, theirs), (theirs, ours)):
        assert merged(top + middle + bottom, *versions) == new_top + middle + new_bottom

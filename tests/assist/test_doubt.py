import pytest

from parsers import toy_language as toy
from support import arcs, as_text, run, sentence
from treewright import Annotator, ParserChoice, ParserError, Reading, WordOdds, edits
from treewright.assist.annotator import _checked_odds
from treewright.assist.doubt import Doubts, by_doubt, by_lesson, doubtful_cells, other_readings
from treewright.treebank.edits.review import as_suggestions

SUGGESTED = as_suggestions(sentence("a/X/0/root b/X/1/obj c/X/2/nmod"), "")
ODDS = [
    WordOdds([Reading(0, "root", 1)], {"X": 0.4, "Y": 0.6}),
    WordOdds([Reading(1, "obj", 0.9), Reading(3, "det", 0.1)]),
    WordOdds([Reading(2, "nmod", 0.5), Reading(1, "obl", 0.3), Reading(2, "appos", 0.2)]),
]


def test_only_suggestions_are_doubted_and_peoples_values_narrow_the_readings():
    assert doubtful_cells(SUGGESTED, ODDS) == {("1", "upos"), ("3", "deprel")}
    assert doubtful_cells(edits.accept(SUGGESTED), ODDS) == set()
    assert [one.deprel for one in other_readings(SUGGESTED, ODDS, 2)] == ["obl", "appos"]
    assert [one.deprel for one in other_readings(edits.attach(SUGGESTED, "3", "2"), ODDS, 2)] == ["appos"]


def test_a_cycle_is_broken_at_the_parsers_arc():
    edited = edits.attach(edits.accept(SUGGESTED, ["3"]), "1", "3")
    assert ([head for head, _ in arcs(edited)], edited.confirmed_heads) == (["3", "0", "2"], [3, None, 2])


def test_the_sentence_that_teaches_most_is_not_a_repeat():
    doubts = [
        Doubts(list("abc"), [0.8] * 3, 3),
        Doubts(list("abc"), [0.8] * 3, 3),
        Doubts(list("xyz"), [0.7] * 3, 3),
        Doubts(list("pqr"), [0.0] * 3, 0),
    ]
    assert (by_doubt(doubts), by_lesson(doubts)) == ([0, 1, 2, 3], [0, 2, 1, 3])


def test_odds_that_make_no_sense_are_refused():
    with pytest.raises(ValueError, match="word 1"):
        _checked_odds(sentence("a"), [WordOdds([Reading(5, "x", 1)])])
    with pytest.raises(ParserError, match="needs a model"):
        Annotator(ParserChoice("perceptron"))


def test_the_audit_finds_a_planted_error(tmp_path):
    trees = toy.treebank(60, 2)
    stop = trees[17].words[-1]
    trees[17] = trees[17].with_words([stop.with_cells(deprel="nsubj")])
    (path := tmp_path / "toy.conllu").write_text(text := as_text(trees))
    line = text.split("\n").index("\t".join(trees[17].words[-1].cells)) + 1
    listed = run("audit", path).stdout.splitlines()
    assert len(listed) < 10
    assert any(one.startswith(f"{path}:{line}: “.” is nsubj of") and "has punct of" in one for one in listed)

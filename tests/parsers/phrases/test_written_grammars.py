import pytest

from parsers.phrases.toy_trees import given
from treewright import Annotator, ParserChoice, ParserError
from treewright_parsers.phrases.pcfg.parser import PcfgParser

TELESCOPE = """
# An ambiguous grammar.
S -> NP VP [1.0]
VP -> V NP [0.6] | VP PP [0.4]
NP -> Det N [0.5] | NP PP [0.2] | Name [0.3]
PP -> P NP [1.0]
Det -> 'the' [1.0]
N -> 'otter' [0.5] | \\
     "lens" [0.5]
Name -> 'Kim' [1.0]
V -> 'saw' [1.0]
P -> 'with' [1.0]
"""
AMBIGUOUS = "Kim saw the otter with the lens"


def parsed(grammar, *sentence, **said):
    [proposal] = PcfgParser.from_text(grammar, {}).parse([given(*sentence, **said)])
    return proposal


def test_both_readings_come_with_their_probabilities():
    parser = PcfgParser.from_text(TELESCOPE, {})
    (first, by_verb), (second, by_noun) = parser.alternatives(given(AMBIGUOUS), 5)
    assert (first, second) == pytest.approx((2 / 3, 1 / 3))
    assert ("VP", 1, 4) in by_verb.phrases and ("NP", 2, 7) in by_noun.phrases
    assert by_verb.xpos == ["Name", "V", "Det", "N", "P", "Det", "N"]
    assert parser.phrase_probabilities(given(AMBIGUOUS))["NP", 2, 7] == pytest.approx(1 / 3)


@pytest.mark.parametrize("said", [{"kept": [("NP-OBJ", 2, 7)]}, {"rejected": [("VP", 1, 4)]}])
def test_one_word_from_a_person_gives_the_other_reading(said):
    proposal = parsed(TELESCOPE, AMBIGUOUS, **said)
    assert [(start, stop) for _, start, stop in proposal.phrases if start == 2] == [(2, 7), (2, 4)]
    assert not proposal.note


def test_a_sentence_outside_the_grammar_comes_in_the_fewest_pieces():
    proposal = parsed(TELESCOPE, "with the lens Kim saw the otter")
    assert {("PP", 0, 3), ("S", 3, 7)} <= set(proposal.phrases)
    assert "partial analysis" in proposal.note


def test_an_unknown_word_is_named_and_its_neighbours_are_parsed():
    proposal = parsed(TELESCOPE, "the otter bit the lens")
    assert (proposal.phrases, proposal.xpos[2]) == ([("NP", 0, 2), ("NP", 3, 5)], "_")
    assert "“bit”" in proposal.note


def test_a_confirmed_tag_stands_in_for_an_unknown_word():
    proposal = parsed(TELESCOPE, "the otter bit the lens", tags={2: "V"})
    assert (proposal.phrases[0], proposal.note) == (("S", 0, 5), "")


def test_a_confirmed_phrase_that_the_grammar_cannot_make_is_kept_among_the_pieces():
    proposal = parsed(TELESCOPE, AMBIGUOUS, kept=[("X", 1, 3)])
    assert {("X", 1, 3), ("PP", 4, 7)} <= set(proposal.phrases) and ("NP", 2, 4) not in proposal.phrases
    assert proposal.note


def test_rules_may_be_unweighted_long_empty_and_hold_words():
    grammar = "N -> 'fish' | 'Kim'\n% start S\nNP -> Det N\nDet -> 'a' |\nS -> NP 'gave' NP NP  # a remark"
    proposal = parsed(grammar, "Kim gave Kim a fish")
    assert proposal.phrases == [("S", 0, 5), ("NP", 0, 1), ("NP", 2, 3), ("NP", 3, 5)]
    assert proposal.xpos == ["N", "_", "N", "Det", "N"]


def test_a_grammar_of_words_alone_works():
    assert parsed("N -> 'fish'", "fish").xpos == ["N"]
    assert parsed("S -> A B", "fish").phrases == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S -> A\nA B", "line 2: a rule begins"),
        ("S -> 'open", "line 1: “'open” is not a symbol"),
        ("S -> A [0.5] | B", "line 1: give a probability to every rule of S"),
        ("S -> A [1e-3]", "is not a symbol"),
        ("# nothing", "no rule for a start symbol"),
        ("%start Z\nS -> A", "no rule for Z"),
    ],
)
def test_a_faulty_grammar_is_explained(text, message):
    with pytest.raises(ParserError, match=message):
        PcfgParser.from_text(text, {})


@pytest.mark.parametrize("parser", ["grammar", "pcfg"])
def test_the_host_takes_a_grammar_file(tmp_path, parser):
    (path := tmp_path / "mine.cfg").write_text(TELESCOPE, "utf-8-sig")
    [(sentence, note)] = Annotator(ParserChoice(parser, str(path))).annotate([given("Kim saw Kim")])
    assert sentence.meta("constituency") == "(ROOT (S (NP (Name Kim)) (VP (V saw) (NP (Name Kim)))))"
    assert sentence.has_suggested_phrases and not note


def test_a_file_that_cannot_be_read_is_explained(tmp_path):
    (path := tmp_path / "latin.cfg").write_bytes(b"S -> N\nN -> 'caf\xe9'")
    for model, message in [(path, "line 2: this is not UTF-8"), (tmp_path / "none", "cannot be read")]:
        with pytest.raises(ParserError, match=message):
            Annotator(ParserChoice("grammar", str(model)))

"""Reading and editing graphs, and the layer that holds them."""

import random
from contextlib import suppress

import penman
import pytest

import treewright
from graphs import graph, random_graph, with_graph
from support import sentence
from treewright import EditError
from treewright import edits as word_edits
from treewright.formats.export import clean
from treewright.treebank.amr import edits
from treewright.treebank.amr.penman import PenmanError, read_penman, written
from treewright.treebank.layers.amr import LAYER, item_of
from treewright.treebank.layers.upkeep import with_suggested_items

WANT = "(w / want-01~e.1 :ARG0 (o / otter~e.0) :ARG1 (s / swim-01~e.3 :ARG0 o))"
WORDS = "Otters want to swim"


@pytest.mark.parametrize(
    ("text", "cause", "at"),
    [
        ("(a / and :op1 (o / otter) :op2 (o / owl))", "defines the variable o twice", "o / owl))"),
        ("(a / b :x (c / d", "lacks 2 )", ""),
        ("(a / b))", "one ) too many", ")"),
        ("(a / b) (c / d)", "is followed by (", "(c / d)"),
        ("(a / b :x)", "has ) where the value of :x should be", ")"),
        ("(a :x 1)", "where the / after a should be", ":x 1)"),
        ('(a / b :x "c)', "quotation mark", '"c)'),
        ("(a / b~x)", "alignment", "~x)"),
        ("(a / b" + " :x 1" * 2000 + ")", "more than 2,000", ":x 1)"),
    ],
    ids=range(9),
)
def test_a_fault_has_its_cause_and_place(text, cause, at):
    with pytest.raises(PenmanError) as raised:
        read_penman(text)
    assert (cause in str(raised.value), text[raised.value.offset :]) == (True, at)


def test_the_deepest_graph_needs_no_recursion():
    text = " :x ".join(f"(v{number} / c" for number in range(2000)) + ")" * 2000
    assert written(edits.set_top(edits.set_top(graph(text), 1999).graph, 1999).graph) == text


@pytest.mark.parametrize(
    ("edit", "arguments", "expected"),
    [
        (
            edits.add,
            (1, ":quant", "2"),
            "(w / want-01 :ARG0 (o / otter :quant 2) :ARG1 (s / swim-01 :ARG0 o))",
        ),
        (edits.remove, (1,), "(w / want-01 :ARG1 (s / swim-01 :ARG0 (o / otter)))"),
        (edits.remove, (3,), "(w / want-01 :ARG0 (o / otter) :ARG1 (s / swim-01))"),
        (edits.set_top, (2,), "(s / swim-01 :ARG0 o :ARG1-of (w / want-01 :ARG0 (o / otter)))"),
        (edits.set_value, (3, "owl"), "(w / want-01 :ARG0 (o / owl) :ARG1 (s / swim-01 :ARG0 o))"),
        (edits.move, (2, 1), "(w / want-01 :ARG0 (o / otter :ARG1 (s / swim-01 :ARG0 o)))"),
        (edits.merge, (2, 0), "(w / want-01 :ARG0 (o / otter))"),
        (
            edits.toggle_polarity,
            (0,),
            "(w / want-01 :polarity - :ARG0 (o / otter) :ARG1 (s / swim-01 :ARG0 o))",
        ),
        (
            edits.add_above,
            (2, "op1", "or"),
            "(w / want-01 :ARG0 (o / otter) :ARG1 (o2 / or :op1 (s / swim-01 :ARG0 o)))",
        ),
    ],
)
def test_an_edit_moves_only_what_it_must(edit, arguments, expected):
    assert written(edit(edits.realigned(graph(WANT), lambda word: ()), *arguments).graph) == expected


def test_random_edits_leave_a_graph_that_penman_reads_the_same():
    rng, done = random.Random(1), 0
    for _ in range(40):
        one = random_graph(rng, 6)
        for _ in range(25):
            place, other = (rng.randrange(len(one.branches)) for _ in "ab")
            edit, *more = rng.choice(
                [
                    (edits.add, "ARG2", rng.choice(["v", "7", '"a b"', "a b"])),
                    (edits.add_above, "op1", "and"),
                    (edits.link, "poss", other),
                    (edits.move, other),
                    (edits.merge, other),
                    (edits.set_value, rng.choice(["x", "+"])),
                    (edits.set_role, "time"),
                    (edits.toggle_alignment, [1]),
                    *[(simple,) for simple in (edits.remove, edits.set_top, edits.toggle_polarity)],
                ]
            )
            with suppress(EditError):
                after, chosen = edit(one, place, *more)
                if after is None:
                    break
                assert (graph(written(after, 4)), chosen < len(after.branches)) == (after, True)
                assert penman.decode(written(after)).variables() == set(after.places)
                if edit is edits.set_top:
                    assert {triple.role for triple in after.triples.keys() ^ one.triples.keys()} <= {"TOP"}
                if edit in (edits.move, edits.merge):
                    assert len(after.places) == len(one.places) - (edit is edits.merge)
                one, done = after, done + 1
    assert done > 500


def test_alignments_follow_retokenising():
    one = word_edits.split_word(with_graph(WORDS, WANT), "1", ["Otter", "s"])
    assert one.meta("amr") == "(w / want-01~e.2 :ARG0 (o / otter~e.0,1) :ARG1 (s / swim-01~e.4 :ARG0 o))"
    one = word_edits.delete_word(word_edits.merge_words(one, "4", "5"), "3")
    assert one.meta("amr") == "(w / want-01 :ARG0 (o / otter~e.0,1) :ARG1 (s / swim-01~e.2 :ARG0 o))"


def test_joined_sentences_make_a_multi_sentence_that_splits_again():
    first, second = with_graph(WORDS, WANT), with_graph("Owls sleep", "(s / sleep-01~e.1 :ARG0 (o / owl))")
    joined = word_edits.join_sentences(first, second)
    assert (
        joined.meta("amr") == f"(m / multi-sentence :snt1 {WANT} :snt2 (s2 / sleep-01~e.5 :ARG0 (o2 / owl)))"
    )
    halves = word_edits.split_sentence(joined, "5", "new")
    assert [half.meta("amr") for half in halves] == [WANT, "(s2 / sleep-01~e.1 :ARG0 (o2 / owl))"]
    assert list(map(LAYER.is_finished, halves)) == [True, True]


def test_any_other_graph_stays_whole_with_the_first_half_which_is_then_unfinished():
    first, second = word_edits.split_sentence(with_graph(WORDS, WANT), "3", "new")
    assert (first.meta("amr"), second.meta("amr")) == (WANT.replace("~e.3", ""), None)
    assert not LAYER.is_finished(first)


def test_a_correction_is_a_persons_and_the_rest_stays_a_parsers():
    suggested = with_suggested_items(sentence(WORDS), LAYER, [item_of(graph(WANT))])
    pruned = LAYER.with_graph(suggested, edits.remove(LAYER.graph(suggested), 3).graph)
    assert with_suggested_items(pruned, LAYER, [item_of(graph(WANT))]) == pruned
    corrected = LAYER.with_graph(suggested, edits.set_value(LAYER.graph(suggested), 1, "owl").graph)
    broken = LAYER.with_text(corrected, corrected.meta("amr").replace(":ARG1", ":purpose")[:-1])
    assert with_suggested_items(broken, LAYER, [item_of(graph("(x / y)"))]) == broken
    corrected = LAYER.with_text(broken, broken.meta("amr") + ")")
    (corrected,) = treewright.read_conllu(treewright.format_sentence(corrected).encode())
    marks = [(b.is_value_suggested, b.is_role_suggested) for b in LAYER.graph(corrected).branches]
    assert marks == [(True, True), (False, True), (True, False), (False, True)]
    assert with_suggested_items(corrected, LAYER, [item_of(graph("(x / y)"))]) == corrected
    assert (clean(corrected).meta("unreviewed"), "treewright" in str(clean(corrected))) == ("AMR", False)
    cleared = word_edits.clear_suggestions(corrected)
    assert cleared.meta("amr") == "(w / want-01~e.1 :ARG0 (o / owl~e.0) :purpose (s / swim-01~e.3))"
    assert not LAYER.is_finished(cleared)
    assert word_edits.accept(corrected).comments == (f"# amr = {corrected.meta('amr')}",)

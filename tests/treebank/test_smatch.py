"""Smatch against brute force, and against smatchpp's integer program."""

import random
from itertools import permutations

import penman
import pytest

import treewright
from graphs import graph, random_graph
from treewright.treebank.amr import edits, matching
from treewright.treebank.amr.penman import written
from treewright.treebank.amr.smatch import differences, smatch
from treewright.treebank.layers.amr import LAYER


def most_matched(first, second):
    small, large = sorted([first, second], key=lambda one: len(one.places))
    theirs, best = set(large.triples), 0
    for chosen in permutations(large.places, len(small.places)):
        images = dict(zip(small.places, chosen, strict=True))
        carried = ((images[a], role, images[b] if joins else b, joins) for a, role, b, joins in small.triples)
        best = max(best, len(theirs.intersection(carried)))
    return best


def test_the_papers_example():
    """Cai and Knight (2013), section 2: 4 triples match, of 6 and 5. Later releases also count the top."""
    result = smatch(
        graph("(a / want-01 :ARG0 (b / boy) :ARG1 (c / go-01 :ARG0 b))"),
        graph("(x / want-01 :ARG0 (y / boy) :ARG1 (z / football))"),
    )
    assert (result.matched, result.sizes, result.images) == (5, (7, 6), {"a": "x", "b": "y", "c": "z"})


@pytest.mark.parametrize("steps", [150, 1])
def test_it_equals_brute_force(steps, monkeypatch):
    """With one step of pricing, nearly all the work is left to branching."""
    monkeypatch.setattr(matching, "_FIRST_STEPS", steps)
    monkeypatch.setattr(matching, "_LATER_STEPS", steps)
    rng = random.Random(steps)
    for _ in range(120):
        first, second = (random_graph(rng, rng.randint(1, 6)) for _ in "ab")
        result = smatch(first, second)
        assert (result.matched, result.is_exact) == (most_matched(first, second), True)
        assert result.sizes == (len(first.triples), len(second.triples))


def test_it_equals_smatchpp():
    pytest.importorskip("mip")
    from smatchpp import Smatchpp, solvers
    from smatchpp.formalism.generic.tools import GenericStandardizer

    peer = Smatchpp(alignmentsolver=solvers.ILP(), graph_standardizer=GenericStandardizer())
    rng = random.Random(1)
    for _ in range(3):
        pair = [random_graph(rng, 8, ["aa", "bb", "cc", "dd"], ["ARG0", "ARG1", "ARG2-of"]) for _ in "ab"]
        result = smatch(*pair)
        theirs = peer.process_pair(*map(written, pair))[0]["main"]
        assert [result.matched, result.matched, *result.sizes] == list(theirs)


def test_a_graph_matches_itself_under_other_names_and_in_another_order():
    rng = random.Random(2)
    for _ in range(20):
        one = random_graph(rng, 30)
        tree = penman.parse(written(one))
        penman.layout.rearrange(tree, key=lambda role: rng.random())
        tree.reset_variables("n{i}")
        assert smatch(one, graph(penman.format(tree))).is_full


def test_spelling_that_means_the_same_counts_the_same():
    first = graph('(a / Otter :mod (b / big) :ARG0-of (c / swim-01) :op1 "Lin" :consist-of (d / fur))')
    second = graph(
        "(a / otter :domain-of (b / big :domain a) :ARG0-of (c / swim-01) :op1 lin :consist-of (d / fur))"
    )
    assert smatch(first, second).is_full
    assert differences(first, edits.set_top(first, 2).graph) == ["− top Otter", "+ top swim-01"]


def test_the_differing_triples_are_named():
    first, second = graph("(s / see-01 :ARG0 (i / i))"), graph("(x / see-02 :ARG0 (y / i) :polarity -)")
    assert differences(first, second) == ["− s / see-01", "+ x / see-02", "+ see-02 :polarity -"]


def test_past_the_limit_it_says_so_and_still_repeats(monkeypatch):
    monkeypatch.setattr(matching, "MOST_WORK", 20_000)
    rng = random.Random(3)
    pair = random_graph(rng, 40), random_graph(rng, 40)
    first, again = matching.best_matching(*pair), matching.best_matching(*pair)
    assert (first, first.is_exact, len(set(first.images.values()))) == (again, False, len(first.images))
    assert "stopped" in differences(*pair)[-1]


def test_the_triples_of_a_real_bank_are_penmans(data):
    path = data / "semantics/amr/little-prince/dev.txt"
    for one, theirs in zip(treewright.read(path), penman.load(path), strict=True):
        assert penman.decode(written(LAYER.graph(one), 6)) == theirs
        assert (one.sent_id, one.text) == (theirs.metadata["id"], theirs.metadata["snt"])

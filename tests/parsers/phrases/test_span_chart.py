"""The span parser's CKY, inside-outside and forest, against a list of every tree."""

import itertools

import numpy as np
import pytest

from treewright import Phrase
from treewright.treebank.edits.phrase_upkeep import any_cross, in_tree_order
from treewright_parsers.phrases.span.chart import best_spans, forest_of, span_probabilities


def every_tree(spans, scores):
    """Each set of spans that do not cross, with its probability; the best first."""
    subsets = (c for size in range(len(spans) + 1) for c in itertools.combinations(spans, size))
    trees = [in_tree_order([Phrase("X", *span) for span in chosen]) for chosen in subsets]
    trees = [tuple(tree) for tree in trees if not any_cross(tree)]
    weights = np.exp([sum(scores[phrase[1:]] for phrase in tree) for tree in trees])
    return sorted(zip(weights / weights.sum(), trees, strict=True), reverse=True)


@pytest.mark.parametrize("words", [1, 2, 3, 4])
@pytest.mark.parametrize("seed", range(5))
def test_the_best_tree_and_each_spans_probability(words, seed):
    scores = np.random.default_rng(seed).normal(0, 2, (words + 1, words + 1))
    trees = every_tree(list(itertools.combinations(range(words + 1), 2)), scores)
    assert best_spans(scores).tolist() == [[start, stop] for _, start, stop in trees[0][1]]
    expected = np.zeros_like(scores)
    for probability, tree in trees:
        for _, start, stop in tree:
            expected[start, stop] += probability
    assert span_probabilities(scores) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_a_forest_of_some_spans_ranks_all_their_trees(seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(0, 2, (7, 7))
    spans = [tuple(span) for span in rng.permutation(list(itertools.combinations(range(7), 2)))[:8].tolist()]
    forest = forest_of(list("abcdef"), {span: [(scores[span], 0)] for span in spans}, [("X",)])
    probabilities, trees = zip(*every_tree(spans, scores), strict=True)
    ranked = forest.k_best(1000)
    assert [analysis for _, analysis in ranked] == [(tree, tuple("abcdef")) for tree in trees]
    assert [probability for probability, _ in ranked] == pytest.approx(probabilities)


def test_a_long_sure_sentence_does_not_overflow():
    scores = np.full((301, 301), -30.0)
    scores[np.arange(300), 300] = 30
    assert span_probabilities(scores) == pytest.approx((scores > 0).astype(float), abs=1e-6)

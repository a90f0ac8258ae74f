import numpy as np
import pytest

from parsers.small_trees import all_trees, tree_scores
from treewright_parsers.decoding.best_trees import best_trees
from treewright_parsers.decoding.constraints import NOT_ROOT, UNKNOWN, keeps
from treewright_parsers.decoding.marginals import marginals


def cases(projective):
    """Scores, pins, and by brute force, every tree that keeps the pins with its probability."""
    rng = np.random.default_rng(7)
    for _ in range(60):
        words = int(rng.integers(1, 6))
        scores, trees = rng.normal(size=(words, words + 1)), all_trees(words, projective)
        some = trees[rng.integers(len(trees))]
        pins = np.choose(
            rng.choice(3, words, p=[0.65, 0.25, 0.1]), [UNKNOWN, some, np.where(some, NOT_ROOT, 0)]
        )
        trees = np.array([tree for tree in trees if keeps(tree, pins)])
        weights = np.exp(tree_scores(scores, trees))
        yield scores, pins, trees, weights / weights.sum()


@pytest.mark.parametrize("projective", [False, True])
def test_marginals_are_sums_over_the_trees_that_keep_the_pins(projective):
    for scores, pins, trees, chances in cases(projective):
        expected = np.einsum("t,twh->wh", chances, np.eye(scores.shape[1])[trees])
        assert marginals(scores, pins, projective) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("projective", [False, True])
def test_the_best_trees_come_in_order_with_their_probabilities(projective):
    for scores, pins, trees, chances in cases(projective):
        best = np.argsort(-chances)[:8]
        found = [pair for pair, _ in zip(best_trees(scores, pins, projective), range(8), strict=False)]
        assert [heads.tolist() for _, heads in found] == trees[best].tolist()
        assert [chance for chance, _ in found] == pytest.approx(chances[best], rel=1e-2)

import numpy as np
import pytest

from parsers.small_trees import all_trees, is_projective, tree_scores
from treewright import is_tree
from treewright_parsers.decoding.chu_liu_edmonds import chu_liu_edmonds
from treewright_parsers.decoding.constraints import NOT_ROOT, UNKNOWN, best_tree, nearest_tree, pinned
from treewright_parsers.decoding.eisner import eisner
from treewright_parsers.decoding.inside_outside import projective_probabilities
from treewright_parsers.decoding.matrix_tree import arc_probabilities

SIZES = range(1, 7)


def random_scores(words, count=100):
    rng = np.random.default_rng(words)
    for case in range(count):
        scores = rng.normal(size=(words, words + 1)) * 3
        scores[:, 0] += 5 * (case % 3 == 0)  # Every word wants to be the root.
        yield scores.round() if case % 2 else scores  # Rounding makes ties.


@pytest.mark.parametrize("words", SIZES)
@pytest.mark.parametrize(("decode", "projective"), [(chu_liu_edmonds, False), (eisner, True)])
def test_decoder_finds_the_best_of_all_trees(decode, projective, words):
    for scores in random_scores(words):
        heads = decode(scores)
        assert is_tree(heads.tolist())
        assert is_projective(heads) or not projective
        assert tree_scores(scores, heads) == pytest.approx(
            tree_scores(scores, all_trees(words, projective)).max()
        )


def test_decoders_give_a_tree_at_the_length_limit():
    scores = np.random.default_rng(0).normal(size=(500, 501))
    free, projective = chu_liu_edmonds(scores), eisner(scores)
    assert is_tree(free.tolist()) and is_tree(projective.tolist())
    assert tree_scores(scores, free) > tree_scores(scores, projective)


@pytest.mark.parametrize("words", SIZES)
@pytest.mark.parametrize("projective", [False, True])
def test_arc_probabilities_are_sums_over_all_trees(projective, words):
    trees = all_trees(words, projective)
    for scores in random_scores(words, 10):
        weights = np.exp(tree_scores(scores, trees))
        expected = [[weights[column == head].sum() for head in range(words + 1)] for column in trees.T]
        found = projective_probabilities(np.exp(scores))[0] if projective else arc_probabilities(scores)
        assert found == pytest.approx(np.array(expected) / weights.sum(), abs=1e-4)


@pytest.mark.parametrize("pins", [[3, -1, -1, 2], [2, 1, 0, 0]], ids=["consistent", "contradictory"])
def test_arc_probabilities_stay_probabilities_round_pins(pins):
    probabilities = arc_probabilities(pinned(next(random_scores(4)), np.array(pins), 1000))
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-3)
    if UNKNOWN in pins:
        assert probabilities[[0, 3], [3, 2]] == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("projective", [False, True])
def test_best_tree_is_the_best_of_those_that_keep_the_pins(projective):
    rng, trees = np.random.default_rng(0), all_trees(5)
    for scores in random_scores(5, 200):
        pins = np.where(rng.random(5) < 0.4, rng.choice(trees), UNKNOWN)

        def keeping(candidates, pins=pins):
            return candidates[((candidates == pins) | (pins == UNKNOWN)).all(axis=1)]

        candidates = keeping(all_trees(5, projective))
        candidates = candidates if len(candidates) else keeping(trees)
        heads = best_tree(scores, pins, projective)
        assert heads.tolist() in candidates.tolist()
        assert tree_scores(scores, heads) == pytest.approx(tree_scores(scores, candidates).max())


@pytest.mark.parametrize("projective", [False, True])
def test_of_contradictory_pins_as_many_are_kept_as_any_tree_can(projective):
    rng = np.random.default_rng(0)
    for scores in random_scores(5, 200):
        pins = rng.integers(UNKNOWN, 6, 5)
        heads = best_tree(scores, pins, projective)
        assert is_tree(heads.tolist())
        assert (heads == pins).sum() == (all_trees(5) == pins).sum(axis=1).max()


def test_a_word_with_another_relation_is_not_made_the_root():
    scores = np.array([[9.0, 0, 0], [0, 9, 0]])
    assert best_tree(scores, np.array([NOT_ROOT, UNKNOWN]), True).tolist() == [2, 0]


def test_nearest_tree_changes_as_few_heads_as_it_can():
    rng, nothing = np.random.default_rng(0), np.full(5, UNKNOWN)
    for heads in rng.integers(0, 6, (100, 5)):
        mended = nearest_tree(heads.tolist(), nothing)
        assert is_tree(mended.tolist())
        assert (mended == heads).sum() == (all_trees(5) == heads).sum(axis=1).max()

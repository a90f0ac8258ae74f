import random

import numpy as np
import pytest

from parsers.small_trees import all_trees, is_projective, random_tree
from treewright import is_tree
from treewright_parsers.decoding.constraints import UNKNOWN
from treewright_parsers.transition import systems
from treewright_parsers.transition.pseudo_projective import lifted, lowered
from treewright_parsers.transition.search import FACT_ROWS, FEATURES, PLACES, Classifier, _score, beam_search
from treewright_parsers.transition.systems import ACTIONS, ARC_EAGER, ARC_STANDARD

both_systems = pytest.mark.parametrize("system", [ARC_EAGER, ARC_STANDARD])


def choices(state, pins=None):
    allowed = np.zeros(ACTIONS, dtype=bool)
    systems.mark_legal(state, allowed)
    if pins is not None:
        systems.keep_cheapest(state, pins, allowed)
    return np.flatnonzero(allowed).tolist()


def after(state, action):
    state = state.copy()
    systems.apply(state, action)
    return state


def outcomes(state, pins=None):
    """The heads at the end of every derivation from `state`; with `pins`, of those that the oracle allows."""
    if actions := choices(state, pins):
        return {heads for action in actions for heads in outcomes(after(state, action), pins)}
    return {tuple(state[systems.HEAD, 1 : state[systems.COUNTERS, systems.WORDS] + 1].tolist())}


@both_systems
@pytest.mark.parametrize("words", range(1, 6))
def test_legal_actions_build_the_projective_trees_and_nothing_else(system, words):
    assert outcomes(systems.initial_state(system, words)) == set(map(tuple, all_trees(words, True).tolist()))


@both_systems
@pytest.mark.parametrize("words", range(1, 7))
def test_every_path_that_the_oracle_allows_ends_in_the_gold_tree(system, words):
    for gold in all_trees(words, True):
        assert outcomes(systems.initial_state(system, words), gold) == {tuple(gold.tolist())}


def test_after_a_mistake_the_eager_oracle_still_saves_what_can_be_saved():
    rng, trees, optimal = random.Random(0), all_trees(5, True), []
    for _ in range(300):
        gold, state = rng.choice(trees), systems.initial_state(ARC_EAGER, 5)
        for _ in range(rng.randrange(5)):
            state = after(state, rng.choice(choices(state)))
        best, advised = (max((gold == h).sum() for h in outcomes(state, pins)) for pins in (None, gold))
        optimal.append(advised == best)
    # It does not foresee what UNSHIFT may yet rescue.
    assert np.mean(optimal) > 0.85


def random_classifier(words, seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(FACT_ROWS + PLACES * (words + 1), 8)).astype(np.float32)
    return Classifier(rows, rng.normal(size=(ACTIONS, 8)).astype(np.float32) / 3, words + 1)


def log_probabilities(classifier, state):
    scores, legal = np.zeros(ACTIONS), choices(state)
    _score(classifier, 0, state, np.zeros(FEATURES, dtype=np.int64), np.zeros(8, dtype=np.float32), scores)
    return dict(zip(legal, scores[legal] - np.logaddexp.reduce(scores[legal]), strict=True))


@both_systems
def test_a_wide_beam_finds_the_likeliest_derivation_and_a_beam_of_one_is_greedy(system):
    for seed in range(20):
        classifier, start, pins = (
            random_classifier(4, seed),
            systems.initial_state(system, 4),
            np.full(4, UNKNOWN),
        )

        def likeliest(state, classifier=classifier):
            scored = log_probabilities(classifier, state).items()
            return max((score + likeliest(after(state, action)) for action, score in scored), default=0)

        for width in (1, 200):
            heads, actions = beam_search(classifier, 0, system, pins, width)
            state, total = start, 0
            for action in actions:
                scored = log_probabilities(classifier, state)
                assert width > 1 or action == max(scored, key=scored.get)
                state, total = after(state, action), total + scored[action]
            assert outcomes(state) == {tuple(heads.tolist())}
        assert total == pytest.approx(likeliest(start))


def test_lifting_uncrosses_any_tree_and_lowering_keeps_it_a_tree():
    rng = random.Random(0)
    for _ in range(200):
        gold = random_tree(rng.randrange(1, 12), rng)
        heads, relations = lifted(gold, [rng.choice("abc") for _ in gold])
        assert is_tree(heads) and is_projective(heads)
        assert (heads == gold) == is_projective(gold)
        assert is_tree(lowered(heads, relations, [False] * len(gold))[0])


def test_lowering_restores_a_crossing_arc_unless_the_head_is_fixed():
    # A talk was given on otters
    gold, relations = [2, 4, 4, 0, 6, 2], ["det", "nsubj", "aux", "root", "case", "nmod"]
    heads, marked = lifted(gold, relations)
    assert (heads[5], marked[5]) == (4, "nmod↑nsubj")
    assert lowered(heads, marked, [False] * 6) == (gold, relations)
    assert lowered(heads, marked, [True] * 6) == (heads, relations)

"""Running a transition system under a classifier: to parse, and to gather states to learn from.

The classifier is Chen and Manning's (2014): one hidden layer over the words in focus and a few facts about
the tree so far. As in their parser, each feature's share of the hidden layer is computed beforehand, here for
a whole batch in one product, so that a step only adds up a few rows of `Classifier.rows`.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Ints, kernel
from ..decoding.constraints import UNKNOWN
from .systems import (
    ACTIONS,
    HEAD,
    LEFT_CHILDREN,
    NOBODY,
    RIGHT_CHILDREN,
    apply,
    focus,
    initial_state,
    keep_cheapest,
    mark_legal,
)

#: A word has a row for each place in `focus`.
PLACES = 3
FEATURES = PLACES + 4
# The first rows stand for an empty place, then for each of the four facts; the words' rows follow.
_FARTHEST = 10
_GAP_BELOW = PLACES
_GAP_AHEAD = _GAP_BELOW + _FARTHEST + 1
_TOP_SHAPE = _GAP_AHEAD + _FARTHEST + 1
_OTHER_SHAPES = _TOP_SHAPE + 2 * 9
FACT_ROWS = _OTHER_SHAPES + 3 * 9


class Classifier(NamedTuple):
    rows: Floats
    #: From the hidden layer to the actions.
    output: Floats
    #: How many positions each sentence has rows for, the root and padding included.
    width: int


@kernel
def _valency(state: Ints, word: int) -> int:
    return (
        0
        if word == NOBODY
        else 3 * min(int(state[LEFT_CHILDREN, word]), 2) + min(int(state[RIGHT_CHILDREN, word]), 2)
    )


@kernel
def _score(
    classifier: Classifier, sentence: int, state: Ints, features: Ints, hidden: Floats, scores: Floats
) -> None:
    """Fill `features`, `hidden` and then `scores`."""
    below, top, front = words = focus(state)
    for place in range(PLACES):
        row = FACT_ROWS + (sentence * classifier.width + words[place]) * PLACES + place
        features[place] = place if words[place] == NOBODY else row
    features[PLACES] = _GAP_BELOW + (min(top - below, _FARTHEST) if below > 0 else 0)
    features[PLACES + 1] = _GAP_AHEAD + (min(front - top, _FARTHEST) if front > 0 and top > 0 else 0)
    features[PLACES + 2] = _TOP_SHAPE + 9 * (state[HEAD, top] != NOBODY) + _valency(state, top)
    features[PLACES + 3] = _OTHER_SHAPES + 9 * (_valency(state, front) // 3) + _valency(state, below)

    rows, output, zero = classifier.rows, classifier.output, np.float32(0)
    for unit in range(len(hidden)):
        hidden[unit] = 0
    for row in features:
        for unit in range(len(hidden)):
            hidden[unit] += rows[row, unit]
    for action in range(ACTIONS):
        total = zero
        for unit in range(len(hidden)):
            total += output[action, unit] * (hidden[unit] if hidden[unit] > zero else zero)
        scores[action] = total


@kernel
def _copy(source: Ints, target: Ints) -> None:
    # Numba takes seconds to compile `target[:] = source`.
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


@kernel
def beam_search(
    classifier: Classifier, sentence: int, system: int, pins: Ints, width: int
) -> tuple[Ints, Ints]:
    """The heads and the actions of the likeliest derivation that a beam finds. A width of 1 is greedy."""
    words, is_pinned = len(pins), False
    for pin in pins:
        is_pinned |= pin != UNKNOWN
    beam = [initial_state(system, words) for _ in range(width)]
    following = [initial_state(system, words) for _ in range(width)]
    # A word is pushed and popped at most twice. An offer is a derivation in the beam and its next action.
    taken, offers = np.full((4 * words + 1, width), 0), np.full(width * ACTIONS, -np.inf)
    totals, features, allowed = np.full(width, 0.0), np.full(FEATURES, 0), np.full(ACTIONS, False)
    hidden, scores = classifier.rows[0].copy(), np.full(ACTIONS, 0.0)
    size, steps = 1, 0
    while mark_legal(beam[0], allowed):
        for item in range(size):
            choices = mark_legal(beam[item], allowed)
            if choices > 1:
                _score(classifier, sentence, beam[item], features, hidden, scores)
                if is_pinned:
                    keep_cheapest(beam[item], pins, allowed)
            normaliser = -np.inf
            for action in range(ACTIONS):
                if allowed[action]:
                    normaliser = np.logaddexp(normaliser, scores[action]) if width > 1 else 0.0
            for action in range(ACTIONS):
                offers[item * ACTIONS + action] = (
                    totals[item] + scores[action] - normaliser if allowed[action] else -np.inf
                )
            if not choices:
                offers[item * ACTIONS] = totals[item]

        offered, size = size * ACTIONS, 0
        while size < width:
            best = 0
            for offer in range(offered):
                if offers[offer] > offers[best]:
                    best = offer
            if offers[best] == -np.inf:
                break
            totals[size], taken[steps, size], offers[best] = offers[best], best, -np.inf
            _copy(beam[best // ACTIONS], following[size])
            if mark_legal(following[size], allowed):
                apply(following[size], best % ACTIONS)
            else:
                taken[steps, size] = -1 - best // ACTIONS
            size += 1
        beam, following, steps = following, beam, steps + 1

    actions, first, item = np.full(steps, 0), steps, 0
    for step in range(steps - 1, -1, -1):
        offer = taken[step, item]
        if offer < 0:  # It had finished, and was waiting for the others.
            item = -1 - offer
        else:
            first -= 1
            item, actions[first] = divmod(offer, ACTIONS)
    return beam[0][HEAD, 1 : words + 1], actions[first:]


@kernel
def gather_states(
    classifier: Classifier, system: int, lengths: Ints, pins: Ints, strays: Flags
) -> tuple[Ints, Flags, Flags]:
    """The features, legal actions and right actions of each state on the way where a choice can be wrong.

    It follows the classifier among the right actions, or in the sentences marked in `strays`, among all.
    """
    most = 4 * pins.size + 1
    features, legal, right = (
        np.full((most, FEATURES), 0),
        np.full((most, ACTIONS), False),
        np.full((most, ACTIONS), False),
    )
    hidden, scores = classifier.rows[0].copy(), np.full(ACTIONS, 0.0)
    count = 0
    for sentence in range(len(lengths)):
        state = initial_state(system, lengths[sentence])
        while mark_legal(state, legal[count]):
            mark_legal(state, right[count])
            keep_cheapest(state, pins[sentence, : lengths[sentence]], right[count])
            _score(classifier, sentence, state, features[count], hidden, scores)
            best, can_err = -1, False
            for action in range(ACTIONS):
                can_err |= legal[count, action] != right[count, action]
                is_open = legal[count, action] if strays[sentence] else right[count, action]
                if is_open and (best < 0 or scores[action] > scores[best]):
                    best = action
            apply(state, best)
            count += can_err
    return features[:count], legal[:count], right[:count]

"""The arc-standard and arc-eager systems (Nivre 2008), and their oracles.

|           | arc-standard                          | arc-eager                                     |
|-----------|---------------------------------------|-----------------------------------------------|
| SHIFT     | push the buffer's front               | the same                                      |
| LEFT-ARC  | the top takes and pops the word below | the front takes and pops the top              |
| RIGHT-ARC | the word below takes and pops the top | the top takes the front, which is then pushed |
| REDUCE    |                                       | pop a word that has its head                  |
| UNSHIFT   |                                       | at the end, return a word with no head        |

Whichever legal actions are taken, the result is one projective tree with one root. For arc-eager that is the
work of UNSHIFT (Nivre and Fernández-González 2014), and of keeping the root's word until the buffer is empty.
"""

import numpy as np

from ..arrays import Flags, Ints, kernel
from ..decoding.constraints import NOT_ROOT

SYSTEMS = ("arc-eager", "arc-standard")
ARC_EAGER, ARC_STANDARD = range(2)
ACTION_NAMES = ("SHIFT", "LEFT-ARC", "RIGHT-ARC", "REDUCE", "UNSHIFT")
SHIFT, LEFT_ARC, RIGHT_ARC, REDUCE, UNSHIFT = range(5)
ACTIONS = len(ACTION_NAMES)
#: No word; also the head of a word that has none yet.
NOBODY = -1

# A state is one matrix, so that a beam can copy it at once. These are its rows. All but STACK and COUNTERS
# are indexed by position.
STACK, HEAD, LEFT_CHILDREN, RIGHT_CHILDREN, IS_STACKED, COUNTERS = range(6)
# The buffer is the RETURNED word, if there is one, and then the words from NEXT to WORDS.
SYSTEM, WORDS, DEPTH, NEXT, RETURNED = range(5)


@kernel
def initial_state(system: int, words: int) -> Ints:
    state = np.full((COUNTERS + 1, words + RETURNED + 1), 0)
    for position in range(words + 1):
        state[HEAD, position] = NOBODY
    counters = state[COUNTERS]
    counters[SYSTEM], counters[WORDS], counters[DEPTH] = system, words, 1
    counters[NEXT], counters[RETURNED] = 1, NOBODY
    state[IS_STACKED, 0] = 1
    return state


@kernel
def focus(state: Ints) -> tuple[int, int, int]:
    """The word below the top of the stack, the top, and the front of the buffer."""
    depth, following = state[COUNTERS, DEPTH], state[COUNTERS, NEXT]
    front = following if following <= state[COUNTERS, WORDS] else state[COUNTERS, RETURNED]
    return state[STACK, depth - 2] if depth > 1 else NOBODY, state[STACK, depth - 1], front


@kernel
def mark_legal(state: Ints, legal: Flags) -> int:
    """Fill `legal`, and count them. There are none when the tree is finished."""
    below, top, front = focus(state)
    has_head = state[HEAD, top] != NOBODY
    if state[COUNTERS, SYSTEM] == ARC_STANDARD:
        legal[SHIFT] = front != NOBODY
        legal[LEFT_ARC] = below > 0
        legal[RIGHT_ARC] = below > 0 or (below == 0 and front == NOBODY)
        legal[REDUCE] = legal[UNSHIFT] = False
    else:
        legal[SHIFT] = state[COUNTERS, NEXT] < state[COUNTERS, WORDS]
        legal[LEFT_ARC] = front != NOBODY and top > 0 and not has_head
        legal[RIGHT_ARC] = front != NOBODY
        legal[REDUCE] = has_head and (below > 0 or front == NOBODY)
        legal[UNSHIFT] = front == NOBODY and top > 0 and not has_head
    count = 0
    for action in range(ACTIONS):
        count += legal[action]
    return count


@kernel
def arc_of(state: Ints, action: int) -> tuple[int, int]:
    """The head and the dependent that LEFT-ARC or RIGHT-ARC would join."""
    below, top, front = focus(state)
    left, right = (below, top) if state[COUNTERS, SYSTEM] == ARC_STANDARD else (top, front)
    return (right, left) if action == LEFT_ARC else (left, right)


@kernel
def apply(state: Ints, action: int) -> None:
    _, top, front = focus(state)
    depth, leaving = state[COUNTERS, DEPTH], top
    if action in (LEFT_ARC, RIGHT_ARC):
        head, leaving = arc_of(state, action)
        state[HEAD, leaving] = head
        state[LEFT_CHILDREN if action == LEFT_ARC else RIGHT_CHILDREN, head] += 1
    if action == SHIFT or (action == RIGHT_ARC and leaving == front):
        state[STACK, depth], state[IS_STACKED, front] = front, 1
        state[COUNTERS, DEPTH], state[COUNTERS, RETURNED] = depth + 1, NOBODY
        state[COUNTERS, NEXT] = max(state[COUNTERS, NEXT], front + 1)
        return
    if leaving != top:
        state[STACK, depth - 2] = top
    state[COUNTERS, DEPTH], state[IS_STACKED, leaving] = depth - 1, 0
    if action == UNSHIFT:
        state[COUNTERS, RETURNED] = top


@kernel
def _is_buffered(state: Ints, position: int) -> bool:
    return bool(position >= state[COUNTERS, NEXT] or 0 < position == state[COUNTERS, RETURNED])


@kernel
def _waiting_children(state: Ints, pins: Ints, head: int) -> tuple[int, int]:
    """How many words pinned to `head` are still without it: on the stack, and in the buffer."""
    stacked = buffered = 0
    for word in range(1, len(pins) + 1):
        if pins[word - 1] == head and state[HEAD, word] == NOBODY:
            stacked += state[IS_STACKED, word]
            buffered += 1 - state[IS_STACKED, word]
    return stacked, buffered


@kernel
def _eager_cost(state: Ints, pins: Ints, action: int) -> int:
    _, top, front = focus(state)
    if action == REDUCE:
        return _waiting_children(state, pins, top)[1]
    if action == LEFT_ARC:
        wanted = pins[top - 1]
        return _waiting_children(state, pins, top)[1] + (wanted != front and _is_buffered(state, wanted))
    wanted = pins[front - 1]
    is_stacked = state[IS_STACKED, wanted] == 1 if wanted > 0 else wanted == 0 == state[RIGHT_CHILDREN, 0]
    cost = _waiting_children(state, pins, front)[0]
    if action == SHIFT:
        return cost + bool(is_stacked)
    if top == 0 and wanted != 0:
        cost += _waiting_children(state, pins, top)[1] + (wanted == NOT_ROOT)
    return cost + bool(wanted != top and (is_stacked or _is_buffered(state, wanted)))


@kernel
def _standard_cost(state: Ints, pins: Ints, action: int) -> int:
    _, top, front = focus(state)
    if action != SHIFT:
        head, dependent = arc_of(state, action)
        wanted = pins[dependent - 1]
        stacked, buffered = _waiting_children(state, pins, dependent)
        return stacked + buffered + bool(wanted != head if wanted >= 0 else wanted == NOT_ROOT and head == 0)
    # Only a descendant may cover a word that has business further down the stack.
    wanted = pins[top - 1] if top else NOBODY
    if top and ((wanted > 0 and state[IS_STACKED, wanted]) or _waiting_children(state, pins, top)[0]):
        ancestor = front
        for _ in range(len(pins)):
            if ancestor >= front:
                ancestor = pins[ancestor - 1]
        return int(0 <= ancestor != top)
    return 0


@kernel
def keep_cheapest(state: Ints, pins: Ints, actions: Flags) -> None:
    """The oracle: narrow `actions`, all legal, to those that put the fewest pinned arcs out of reach.

    Pins may be missing, so it serves both to learn from unfinished trees and to parse round confirmed arcs.
    For arc-eager it advises in any state (Goldberg and Nivre 2012); for arc-standard, until a mistake.
    """
    least = len(pins) + 9
    for action in range(UNSHIFT):
        if actions[action]:
            if state[COUNTERS, SYSTEM] == ARC_EAGER:
                cost = _eager_cost(state, pins, action)
            else:
                cost = _standard_cost(state, pins, action)
            if cost < least:
                least = cost
                for earlier in range(action):
                    actions[earlier] = False
            actions[action] = cost == least

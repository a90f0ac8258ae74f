"""The probability of each arc among the trees that keep the pins."""

from ..arrays import Floats, Ints, softmax
from .constraints import NOT_ROOT, pinned
from .inside_outside import projective_probabilities
from .matrix_tree import arc_probabilities

_CERTAIN = 1000.0


def marginals(scores: Floats, pins: Ints, projective: bool) -> Floats:
    """Even if `projective`, arcs cross where the pins need that."""
    scores = pinned(scores, pins, _CERTAIN)
    if projective:
        weights = softmax(scores)
        weights[pins == NOT_ROOT, 0] = 0
        probabilities, total = projective_probabilities(weights)
        if total > 0:
            return probabilities
    return arc_probabilities(scores)

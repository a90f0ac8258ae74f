"""The probability of each arc among the trees without crossing arcs: Eisner's chart with sums for maxima."""

import numpy as np

from ..arrays import Floats, kernel


@kernel
def projective_probabilities(weights: Floats) -> tuple[Floats, float]:
    """The probabilities, and the total weight of all trees. A tree weighs the product of its arcs' `weights`.

    The outside pass is the gradient of the inside pass. If the total underflows, all is 0.
    """
    words, probabilities = len(weights), np.full(weights.shape, 0.0)
    closed, linked = np.full((words, words), 0.0), np.full((words, words), 0.0)
    closed_out, linked_out = np.full((words, words), 0.0), np.full((words, words), 0.0)
    for word in range(words):
        closed[word, word] = 1
    for width in range(1, words):
        for left in range(words - width):
            right, facing = left + width, 0.0
            for split in range(left, right):
                facing += closed[left, split] * closed[right, split + 1]
            linked[left, right] = facing * weights[right, left + 1]
            linked[right, left] = facing * weights[left, right + 1]
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                for child in range(first, first + width):
                    closed[head, end] += linked[head, child] * closed[child, end]

    total, last = 0.0, words - 1
    for word in range(words):
        total += weights[word, 0] * closed[word, 0] * closed[word, last]
    if total < 1e-280:
        return probabilities, 0.0
    for word in range(words):
        probabilities[word, 0] = weights[word, 0] * closed[word, 0] * closed[word, last] / total
        closed_out[word, 0] += weights[word, 0] * closed[word, last] / total
        closed_out[word, last] += weights[word, 0] * closed[word, 0] / total

    for width in range(words - 1, 0, -1):
        for left in range(words - width):
            right, facing_out = left + width, 0.0
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                for child in range(first, first + width):
                    linked_out[head, child] += closed_out[head, end] * closed[child, end]
                    closed_out[child, end] += closed_out[head, end] * linked[head, child]
                probabilities[end, head + 1] = linked_out[head, end] * linked[head, end]
                facing_out += linked_out[head, end] * weights[end, head + 1]
            for split in range(left, right):
                closed_out[left, split] += facing_out * closed[right, split + 1]
                closed_out[right, split + 1] += facing_out * closed[left, split]
    return probabilities, total

"""The best tree, crossing arcs allowed, in quadratic time (Chu and Liu 1965, Edmonds 1967, Tarjan 1977)."""

import numpy as np

from ..arrays import Floats, Ints, kernel


@kernel
def _contract(gain: Floats, arc: Ints, words: int, entering: Ints, merged_into: Ints) -> int:
    """Give each node its best entering arc, and merge each cycle into a new node. Returns the node count."""
    source = np.full(len(gain), -1)
    count, node = words + 1, 1
    while node < count:
        best = 0
        for other in range(1, count):
            if other != node and merged_into[other] < 0 and gain[node, other] > gain[node, best]:
                best = other
        source[node], entering[node] = best, arc[node, best]
        taken = gain[node, best]
        for other in range(count):
            gain[node, other] -= taken

        while best > 0 and best != node:
            best = source[best]
        if best == node:
            member = node
            while merged_into[member] < 0:
                merged_into[member] = count
                for other in range(count):
                    if gain[member, other] > gain[count, other]:
                        gain[count, other], arc[count, other] = gain[member, other], arc[member, other]
                    if gain[other, member] > gain[other, count]:
                        gain[other, count], arc[other, count] = gain[other, member], arc[other, member]
                member = source[member]
            for other in range(1, count):
                if source[other] > 0 and merged_into[source[other]] == count:
                    source[other] = count
            count += 1
        node += 1
    return count


@kernel
def chu_liu_edmonds(scores: Floats) -> Ints:
    """The head of each word. Scores must be finite."""
    words, size = len(scores), 2 * len(scores) + 1
    gain, arc = np.full((size, size), -np.inf), np.full((size, size), -1)
    # Every root arc pays more than a second one could earn, so the best tree has only one.
    toll = 1.0
    for dependent in range(1, words + 1):
        low, high = np.inf, -np.inf
        for head in range(words + 1):
            score = scores[dependent - 1, head]
            gain[dependent, head], arc[dependent, head] = score, dependent * size + head
            low, high = min(low, score), max(high, score)
        toll += high - low
    for dependent in range(1, words + 1):
        gain[dependent, 0] -= toll

    entering, merged_into = np.full(size, -1), np.full(size, -1)
    count = _contract(gain, arc, words, entering, merged_into)

    # An arc that enters a cycle displaces the arcs of all the nodes that hold its dependent.
    heads = np.full(words, -1)
    for node in range(count - 1, 0, -1):
        if entering[node] >= 0:
            inner = entering[node] // size
            heads[inner - 1] = entering[node] % size
            while inner != node:
                entering[inner] = -1
                inner = merged_into[inner]
    return heads

"""The best tree without crossing arcs, in cubic time (Eisner 1996)."""

import numpy as np

from ..arrays import Floats, Ints, kernel


@kernel
def eisner(scores: Floats) -> Ints:
    """The head of each word. Scores must be finite.

    Both charts are indexed by a span's head and then its other end, counting words from 0. In `linked` that
    end is a dependent of the head; in `closed` it is the last of the head's descendants on that side.
    """
    words = len(scores)
    closed, linked = np.full((words, words), 0.0), np.full((words, words), 0.0)
    closed_at, linked_at = np.full((words, words), 0), np.full((words, words), 0)
    for width in range(1, words):
        for left in range(words - width):
            right = left + width
            best, at = -np.inf, left
            for split in range(left, right):
                score = closed[left, split] + closed[right, split + 1]
                if score > best:
                    best, at = score, split
            linked[left, right] = best + scores[right, left + 1]
            linked[right, left] = best + scores[left, right + 1]
            linked_at[left, right] = linked_at[right, left] = at
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                best, at = -np.inf, first
                for child in range(first, first + width):
                    score = linked[head, child] + closed[child, end]
                    if score > best:
                        best, at = score, child
                closed[head, end], closed_at[head, end] = best, at

    best, root = -np.inf, 0
    for word in range(words):
        score = scores[word, 0] + closed[word, 0] + closed[word, words - 1]
        if score > best:
            best, root = score, word

    heads = np.full(words, 0)
    spans = [(root, 0), (root, words - 1)]
    while spans:
        head, end = spans.pop()
        if head != end:
            child = closed_at[head, end]
            heads[child] = head + 1
            split = linked_at[head, child]
            spans.append((child, end))
            spans.append((min(head, child), split))
            spans.append((max(head, child), split + 1))
    return heads

"""The probability of each arc among all single-rooted trees, by the matrix-tree theorem (Koo et al. 2007)."""

import numpy as np

from ..arrays import Floats

#: No arc counts as less likely than its word's best by more than this, so the Laplacian can be inverted.
_LOG_FLOOR = -25.0


def arc_probabilities(scores: Floats) -> Floats:
    """A matrix shaped like `scores`, where a tree's probability goes with exp(sum of its scores)."""
    words = len(scores)
    scores = np.where(np.eye(words, words + 1, 1, dtype=bool), -np.inf, scores.astype(np.float64))
    weights = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), _LOG_FLOOR))
    from_root, from_word = weights[:, 0], weights[:, 1:]
    np.fill_diagonal(from_word, 0)

    laplacian = np.diag(from_word.sum(axis=1)) - from_word
    laplacian[:, 0] = from_root
    # The gradient of the log determinant; the first column stands for the root and for no word.
    gradient = np.linalg.inv(laplacian).T
    root_part = from_root * gradient[:, 0]
    gradient[:, 0] = 0
    word_part = from_word * (np.diag(gradient)[:, None] - gradient)
    return np.column_stack([root_part, word_part]).clip(0, 1)

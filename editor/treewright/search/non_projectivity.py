"""Which arcs are non-projective: those over a word that their head does not dominate.

Numbered in preorder, the words that a head dominates are one run of numbers. So an arc is projective when the
least and the greatest number under it both lie in its head's run.
"""

import numpy as np

from .columns import Flags, Numbers
from .word_table import WordTable


def _preorder(heads: Numbers) -> tuple[Numbers, Numbers]:
    """Each node's number in its tree, and the size of its subtree. A root's head is -1."""
    count = len(heads)
    # Each step looks twice as far up as the last. Index `count` stands for nothing.
    steps = [np.append(np.where(heads < 0, count, heads), count)]
    while (steps[-1] < count).any():
        steps.append(steps[-1][steps[-1]])
    sizes = np.ones(count + 1, np.intp)
    for above in steps:
        sizes[:count] += np.bincount(above, sizes, count + 1)[:count].astype(np.intp)
    order = heads.argsort(kind="stable")
    before = sizes[order].cumsum() - sizes[order]
    numbers = np.zeros(count + 1, np.intp)
    numbers[order] = 1 + before - before[heads[order].searchsorted(heads[order])]
    for above in steps:
        numbers += numbers[above]
    return numbers[:count], sizes[:count]


def non_projective_words(table: WordTable, is_tree: Flags) -> Numbers:
    """The rows of the words with such an arc, in the sentences that `is_tree` picks."""
    rows = (is_tree & ~table.is_projective)[table.sentence].nonzero()[0]
    if not len(rows):
        return rows
    nodes = np.arange(len(rows))
    heads = np.where(table.head[rows] < 0, -1, nodes + table.head[rows] - rows)
    numbers, sizes = _preorder(heads)
    words = nodes[heads >= 0]
    head = heads[words]
    # An arc's own ends are in the run, so it does no harm that its left end is looked at too.
    spans = np.column_stack([np.minimum(words, head), np.maximum(words, head)]).ravel()
    least, greatest = (extreme.reduceat(numbers, spans)[::2] for extreme in (np.minimum, np.maximum))
    found: Numbers = rows[words[(least < numbers[head]) | (greatest >= numbers[head] + sizes[head])]]
    return found

"""Parsing with head words: the likely part of the plain grammar's forest is split by head, and weighed again.

A head is known by the edge that gives a word its tag. Within that part of the forest the search is exact.
"""

from collections.abc import Sequence

import numpy as np

from ...arrays import Flags, Ints, ints, kernel
from ..forest import HEAD, LEFT, NOTHING, RIGHT, SAYS, START, Forest
from .chart import Chart
from .head_model import ON_LEFT, ON_RIGHT, SENTENCE, UNARY, Events, HeadModel, hashed

#: How likely an edge of the plain forest must be to be split.
_LIKELY = 1e-4


@kernel
def _split_by_head(edges: Ints, is_head_left: Flags) -> Ints:
    """For each new edge: its three nodes, the old edge, its head, and the head of its other child."""
    # For each old node, its versions as a head and a new node. The last place is for NOTHING.
    versions = [[(0, 0)][:0] for _ in range(edges[-1, HEAD] + 1)]
    versions.append([(NOTHING, NOTHING)])
    made, nodes = [(0, 0, 0, 0, 0, 0)][:0], 0
    for edge in range(len(edges)):
        own = versions[edges[edge, HEAD]]
        for left_head, left in versions[edges[edge, LEFT]]:
            for right_head, right in versions[edges[edge, RIGHT]]:
                head, other = (left_head, right_head) if is_head_left[edge] else (right_head, left_head)
                if left == NOTHING:
                    head = edge
                elif edge == len(edges) - 1:
                    # The root has no head of its own, and takes the sentence's as if it were a sister.
                    head, other = NOTHING, head
                node = nodes
                for known, number in own:
                    if known == head:
                        node = number
                if node == nodes:
                    own.append((head, node))
                    nodes += 1
                made.append((node, left, right, edge, head, other))
    return np.array(made)


def lexicalised(chart: Chart, terminals: Sequence[int], model: HeadModel) -> Forest:
    plain = chart.forest.with_likely_edges(_LIKELY)
    parents, lefts, rights = np.append(chart.symbols, 0)[plain.edges[:, :SAYS].T]
    is_binary = plain.edges[:, RIGHT] != NOTHING
    is_head_left = ~is_binary | model.is_head_left(parents, lefts, rights)
    kinds = np.where(is_binary, np.where(is_head_left, ON_RIGHT, ON_LEFT), UNARY)
    children, sisters = np.where(is_head_left, [lefts, rights], [rights, lefts])
    # A word's own edge and an empty chain choose nothing.
    chooses = is_binary | ((plain.edges[:, LEFT] != NOTHING) & (parents != lefts))
    kinds[-1], chooses[-1] = SENTENCE, True

    made = _split_by_head(plain.edges, is_head_left)
    old = made[:, SAYS]
    # Many of the new edges are the same event, which is weighed once.
    edge, head, other = made[chooses[old], SAYS:].T
    rules = hashed([kinds, parents, children, sisters])
    _, firsts, places = np.unique(hashed([rules[edge], head, other]), True, True)
    edge, head, other = edge[firsts], head[firsts], other[firsts]
    tags, words = np.append(parents, 0), np.append(ints(terminals)[plain.edges[:, START]], 0)
    events = Events(
        kinds[edge],
        parents[edge],
        children[edge],
        tags[head],
        words[head],
        sisters[edge],
        tags[other],
        words[other],
    )
    weights = plain.weights[old]
    weights[chooses[old]] = model.weights(events, plain.weights[edge], plain.weights[other])[places]
    return Forest(
        plain.words, np.concatenate([made[:, :SAYS], plain.edges[old, SAYS:]], 1), weights, plain.meanings
    )

"""The best connected graph: a maximum spanning tree, and then each re-entrancy that is likely enough."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from treewright.treebank.amr.graph import inverted, is_inverse

from ..arrays import Floats
from ..decoding.chu_liu_edmonds import chu_liu_edmonds
from .examples import Edge, Mention
from .lexicon import CONSTANT

_NEVER = -1e4
_LIKELY = np.log(0.55)
#: How much the sureness of a pair's best role counts in the choice of the tree.
_ROLE_WEIGHT = 0.75
_OPERAND = re.compile(r"op[0-9]+")


class _Growing:
    """Edges, no two of which join the same mentions, or give a node a second ARG0, op2 and so on."""

    def __init__(self, top: int) -> None:
        self.edges = [Edge(-1, "", top)]
        self._taken: set[object] = set()

    def add_first_that_fits(self, options: Sequence[Edge]) -> bool:
        for edge in options:
            parent, role, child = edge
            slot = (child, inverted(role)) if is_inverse(role) else (parent, role)
            claims = {frozenset((parent, child)), *[slot] * slot[1][-1:].isdigit()}
            if self._taken.isdisjoint(claims):
                self._taken |= claims
                self.edges.append(edge)
                return True
        return False


def _with_operands_in_order(edges: Sequence[Edge]) -> list[Edge]:
    operands = sorted((edge for edge in edges if _OPERAND.fullmatch(edge.role)), key=lambda edge: edge.child)
    totals, counts, renamed = Counter(edge.parent for edge in operands), Counter[int](), {}
    for edge in operands:
        counts[edge.parent] += 1
        # A lone op2 is meant: "And then he left".
        renamed[edge] = edge._replace(role=f"op{counts[edge.parent]}") if totals[edge.parent] > 1 else edge
    return [renamed.get(edge, edge) for edge in edges]


def best_edges(
    mentions: Sequence[Mention], parents: Floats, roles: Floats, names: Sequence[str]
) -> list[Edge]:
    """`parents` and `roles` are one sentence's `PairScores` as log probabilities. Some mention must be a concept."""
    count = len(mentions)
    is_constant = np.array([mention.label.startswith(CONSTANT) for mention in mentions])
    roles = roles[:count, :count, 1:].copy()
    roles[is_constant] += _NEVER * np.array(list(map(is_inverse, names)))
    sureness = roles.max(-1)
    scores = parents[:count, : count + 1].astype(np.float64)
    scores[:, 1:] += _ROLE_WEIGHT * sureness + _NEVER * is_constant
    scores[is_constant, 0] = _NEVER
    heads = (chu_liu_edmonds(scores) - 1).tolist()

    graph = _Growing(heads.index(-1))
    tree = [(child, parent) for child, parent in enumerate(heads) if parent >= 0]
    for child, parent in sorted(tree, key=lambda pair: -sureness[pair]):
        options = [Edge(parent, names[number], child) for number in np.argsort(-roles[child, parent])[:8]]
        if not graph.add_first_that_fits(options):
            graph.edges.append(options[0])
    is_open = (sureness > _LIKELY) & ~is_constant & ~is_constant[:, None] & ~np.eye(count, dtype=bool)
    for child, parent in sorted(np.argwhere(is_open).tolist(), key=lambda pair: -sureness[tuple(pair)]):
        graph.add_first_that_fits([Edge(parent, names[roles[child, parent].argmax()], child)])
    return _with_operands_in_order(graph.edges)

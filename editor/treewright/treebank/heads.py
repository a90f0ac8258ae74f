"""Whether heads make a tree. A head is a position: 1 for the first word, 0 for the root, None for no head."""

from collections.abc import Sequence


def find_cycles(heads: Sequence[int | None]) -> list[list[int]]:
    """The positions in each cycle, given the head position of each word."""
    reached_from = [0] * (len(heads) + 1)
    cycles = []
    for start in range(1, len(heads) + 1):
        node: int | None = start
        while node and not reached_from[node]:
            reached_from[node] = start
            node = heads[node - 1]
        if node and reached_from[node] == start:
            cycle = [node]
            while (head := heads[cycle[-1] - 1]) and head != node:
                cycle.append(head)
            cycles.append(sorted(cycle))
    return cycles


def is_tree(heads: Sequence[int | None]) -> bool:
    return None not in heads and heads.count(0) == 1 and not find_cycles(heads)

"""Smatch (Cai and Knight 2013): the triples that two graphs share under the best map between their variables."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .graph import INSTANCE, TOP, Graph, Triple
from .matching import best_matching


class Smatch(NamedTuple):
    matched: int
    #: The triples of each graph that the other lacks.
    only_first: Sequence[Triple]
    only_second: Sequence[Triple]
    #: For variables of the first graph, those of the second.
    images: dict[str, str]
    #: False if the search was stopped, so that a few more triples might match.
    is_exact: bool = True

    @property
    def sizes(self) -> tuple[int, int]:
        return self.matched + len(self.only_first), self.matched + len(self.only_second)

    @property
    def score(self) -> float:
        """F1, in percent."""
        return 200 * self.matched / max(sum(self.sizes), 1)

    @property
    def is_full(self) -> bool:
        return not self.only_first and not self.only_second


@lru_cache(maxsize=256)
def smatch(first: Graph | None, second: Graph | None) -> Smatch:
    """None is a graph with no triples."""
    if first is None or second is None:
        return Smatch(0, list(first.triples if first else ()), list(second.triples if second else ()), {})
    images, matched, is_exact = best_matching(first, second)
    carried = {
        triple: triple._replace(
            source=images.get(triple.source, ""),
            target=images.get(triple.target, "") if triple.joins_nodes else triple.target,
        )
        for triple in first.triples
    }
    shared = second.triples.keys() & carried.values()
    only_first = [triple for triple, image in carried.items() if image not in shared]
    return Smatch(matched, only_first, [t for t in second.triples if t not in shared], images, is_exact)


def total_score(results: Sequence[Smatch]) -> float:
    """Over a corpus, in which every triple weighs the same."""
    return 200 * sum(one.matched for one in results) / max(sum(sum(one.sizes) for one in results), 1)


def describe_triple(graph: Graph, triple: Triple) -> str:
    """As a person reads it: `swim-01 :ARG0 otter`, with the role as the graph spells it."""
    place = graph.triples[triple]
    branch = graph.branches[place]
    if triple.role == TOP:
        return f"top {branch.concept}"
    if triple.role == INSTANCE:
        return f"{branch.target} / {branch.concept}"
    return f"{graph.value(graph.places[branch.parent])} :{branch.role} {graph.value(place)}"


def differences(first: Graph | None, second: Graph | None) -> list[str]:
    """A line for each triple that only the first graph has, marked −, and that only the second has, marked +."""
    result = smatch(first, second)
    lines = [f"− {describe_triple(first, triple)}" for triple in result.only_first] if first else []
    lines += [f"+ {describe_triple(second, triple)}" for triple in result.only_second] if second else []
    return lines + ["(The search was stopped: more triples may match.)"] * (not result.is_exact)

"""The checks that span sentences. Each sentence leaves traces, so that these need not read it again."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from . import repairs
from .problem import IDS, Problem, Severity
from .wording import COMMENTS, ENHANCED

_PARALLEL_PARTS = re.compile(r"([^/]+/[^/]+)/?(?:alt([0-9]{1,9}))?(?:part([0-9]{1,9}))?")


class Traces(NamedTuple):
    sent_id: str | None = None
    id_line: int = 0
    #: Whether the blank line after it may be missing.
    is_unended: bool = False
    #: The rest is only for UD's rules.
    lacks_id: bool = False
    parallel_id: str | None = None
    opens_paragraph: bool = False
    ends_unspaced: bool = False
    #: Whether it has an enhanced graph; None if it is too soon to tell.
    has_graph: bool | None = None
    #: Whether the graph says more than the tree; None where that is not tested.
    is_enhanced: bool | None = None
    has_empty_node: bool = False
    has_features: bool = False
    #: What is wrong with it if any sentence has an empty node, and if any has features.
    beside_empty_nodes: tuple[Problem, ...] = ()
    beside_features: tuple[Problem, ...] = ()


class Findings(NamedTuple):
    """All that checking one sentence gives."""

    problems: tuple[Problem, ...]
    traces: Traces


#: The index of a sentence, and a problem in it.
Found = tuple[int, Problem]
#: From the index of a sentence to where it is, as in "sentence 7".
Namer = Callable[[int], str]


def _error(message: str, kind: str, test: str, line: int = 0) -> Problem:
    return Problem(Severity.ERROR, message, (line,), kind=kind, test=test)


def _ids(traces: Sequence[Traces], name: Namer) -> Iterator[Found]:
    first = {one.sent_id: index for index, one in reversed(list(enumerate(traces)))}
    numbers: Counter[str] = Counter()

    def unused(like: str, start: int) -> str:
        numbers[like] = next(n for n in count(max(start, numbers[like] + 1)) if f"{like}{n}" not in first)
        first[sent_id := f"{like}{numbers[like]}"] = -1
        return sent_id

    for index, one in enumerate(traces):
        if one.lacks_id:
            message, test, new = "The sentence has no sent_id.", "missing-sent-id", unused("s", index + 1)
        elif one.sent_id and first[one.sent_id] != index:
            message = f"The sent_id “{one.sent_id}” is repeated from {name(first[one.sent_id])}."
            test, new = "non-unique-sent-id", unused(f"{one.sent_id}-", 2)
        else:
            continue
        yield index, Problem(Severity.ERROR, message, (one.id_line,), (), repairs.naming(new), IDS, test=test)


def _parallel_ids(traces: Sequence[Traces], name: Namer) -> Iterator[Found]:
    first: dict[str, int] = {}
    last: dict[tuple[str, str], int | None] = {}
    for index, one in enumerate(traces):
        if not (one.parallel_id and (parts := _PARALLEL_PARTS.fullmatch(one.parallel_id))):
            continue
        if first.setdefault(one.parallel_id, index) != index:
            message = f"The parallel_id “{one.parallel_id}” is repeated from {name(first[one.parallel_id])}."
            yield index, _error(message, IDS, "non-unique-parallel-id")
            continue
        for suffix, digits in (("alt", parts[2]), ("part", parts[3])):
            key, number = (parts[1], suffix), int(digits) if digits else None
            before = last.get(key, number and 0)
            if number != (None if before is None else before + 1):
                message = f"Either all of “{parts[1]}” count {suffix}1, {suffix}2 and so on, or none does."
                yield index, _error(message, IDS, f"parallel-id-{suffix}")
            last[key] = number


def _paragraphs(traces: Sequence[Traces], name: Namer) -> Iterator[Found]:
    for index in range(1, len(traces)):
        if traces[index].opens_paragraph and traces[index - 1].ends_unspaced:
            message = "This begins a paragraph, but the sentence before it ends in SpaceAfter=No."
            yield index, _error(message, COMMENTS, "spaceafter-newdocpar")


def _graphs(traces: Sequence[Traces], name: Namer) -> Iterator[Found]:
    has_graph = [one.has_graph for one in traces]
    if True not in has_graph:
        return
    if False in has_graph:
        # The rarer kind is the likelier to be the slip.
        odd = has_graph.count(True) < has_graph.count(False)
        message = (
            f"This has {'an' if odd else 'no'} enhanced graph, unlike {name(has_graph.index(not odd))}. "
            "UD wants one in every sentence or in none."
        )
        yield has_graph.index(odd), _error(message, ENHANCED, "edeps-only-sometimes")
    if {one.is_enhanced for one in traces} - {None} == {False}:
        message = "Every enhanced graph is a copy of its basic tree. UD then wants DEPS left blank."
        yield has_graph.index(True), _error(message, ENHANCED, "edeps-identical-to-basic-trees")


def _conditional(traces: Sequence[Traces], name: Namer) -> Iterator[Found]:
    if any(one.has_empty_node for one in traces):
        yield from ((index, found) for index, one in enumerate(traces) for found in one.beside_empty_nodes)
    if any(one.has_features for one in traces):
        yield from ((index, found) for index, one in enumerate(traces) for found in one.beside_features)


def problems_across(
    traces: Sequence[Traces], name: Namer = lambda n: f"sentence {n + 1:,}"
) -> Iterator[Found]:
    for check in (_ids, _parallel_ids, _paragraphs, _graphs, _conditional):
        yield from check(traces, name)

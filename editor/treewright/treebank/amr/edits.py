"""Edits of a graph. Each names a branch by its place, and returns the new graph with the place to select in it."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from ..errors import EditError
from .graph import Branch, Graph, arranged, free_variable
from .penman import MOST_BRANCHES, STRING, SYMBOL

POLARITY, MULTI_SENTENCE = "polarity", "multi-sentence"
MODES = ("imperative", "expressive", "interrogative")
_PLAIN_CONSTANT = re.compile(r"[-+]|[-+]?[0-9]+(?:[.,][0-9]+)*")


class Edited(NamedTuple):
    graph: Graph | None
    place: int = 0


def checked_role(typed: str) -> str:
    role = typed.strip().removeprefix(":")
    if not SYMBOL.fullmatch(role):
        raise EditError('A relation is one word without " ( ) / : or ~, such as ARG0 or location.')
    return re.sub(r"^arg(?=[0-9])", "ARG", role)


def checked_value(typed: str, role: str = "") -> tuple[str, bool]:
    """The value, and whether it is a constant: a string, a number, a sign, or a mood."""
    value = typed.strip()
    if STRING.fullmatch(value) and len(value.splitlines()) == 1 and "\t" not in value:
        return value, True
    if not SYMBOL.fullmatch(value):
        raise EditError('A concept is one word without " ( ) / : or ~. Put a name in quotation marks.')
    return value, bool(_PLAIN_CONSTANT.fullmatch(value)) or (role == "mode" and value in MODES)


def _rebuilt(branches: Sequence[Branch], chosen: Branch, top: str = "", may_invert: bool = False) -> Edited:
    graph = arranged(top or branches[0].target, branches, may_invert)
    if len(graph.branches) > MOST_BRANCHES:
        raise EditError(f"A graph can have at most {MOST_BRANCHES:,} concepts and relations.")
    same = (place for place, branch in enumerate(graph.branches) if branch[:3] == chosen[:3])
    return Edited(graph, next(same, graph.places.get(chosen.target, 0)))


def _replaced(graph: Graph, place: int, branch: Branch) -> Edited:
    return Edited(Graph((*graph.branches[:place], branch, *graph.branches[place + 1 :])), place)


def _variable(graph: Graph, place: int) -> str:
    if graph.is_constant(place):
        raise EditError("A constant has no relations of its own. Choose a concept.")
    return graph.branches[place].target


def _refuse_repeat(graph: Graph, new: Branch) -> None:
    if any(branch[:3] == new[:3] for branch in graph.branches):
        raise EditError("The graph has this relation already.")


def checked_concept(typed: str) -> str:
    concept, is_constant = checked_value(typed)
    if is_constant:
        raise EditError(f"{concept} is a constant, and this must be a concept.")
    return concept


def start(typed: str, words: Iterable[int] = ()) -> Edited:
    """A graph of one concept."""
    concept = checked_concept(typed)
    return Edited(Graph((Branch("", "", free_variable(concept, ()), concept, tuple(words)),)))


def add(graph: Graph, place: int, role: str, typed: str, words: Iterable[int] = ()) -> Edited:
    """A new concept or constant under a node."""
    role = checked_role(role)
    value, is_constant = checked_value(typed, role)
    target, concept = (value, "") if is_constant else (graph.new_variable(value), value)
    new = Branch(_variable(graph, place), role, target, concept, tuple(words))
    _refuse_repeat(graph, new)
    return _rebuilt([*graph.branches, new], new)


def add_above(graph: Graph, place: int, role: str, typed: str, words: Iterable[int] = ()) -> Edited:
    """A new concept in this branch's place, with what was there under it."""
    old, concept = graph.branches[place], checked_concept(typed)
    new = Branch(old.parent, old.role, graph.new_variable(concept), concept, tuple(words), old.role_words)
    lowered = old._replace(parent=new.target, role=checked_role(role), role_words=(), is_role_suggested=False)
    new = new._replace(is_role_suggested=old.is_role_suggested)
    return _rebuilt([*graph.branches[:place], new, lowered, *graph.branches[place + 1 :]], new)


def link(graph: Graph, place: int, role: str, other: int) -> Edited:
    """A re-entrancy: a relation to a node that the graph has already."""
    new = Branch(_variable(graph, place), checked_role(role), _variable(graph, other))
    _refuse_repeat(graph, new)
    return _rebuilt([*graph.branches, new], new)


def set_value(graph: Graph, place: int, typed: str) -> Edited:
    """A concept with no relations of its own may become a constant, and the other way round."""
    home = graph.home(place)
    old = graph.branches[home]
    value, is_constant = checked_value(typed, old.role)
    is_constant |= value == old.target and not old.concept
    if not is_constant:
        target, concept = old.target if old.concept else graph.new_variable(value), value
    elif old.concept and (not home or sum(old.target in (b.parent, b.target) for b in graph.branches) > 1):
        raise EditError(f"{value} is a constant, which cannot be the top, have relations, or be shared.")
    else:
        target, concept = value, ""
    new = old._replace(target=target, concept=concept, is_value_suggested=False)
    return _replaced(graph, home, new)._replace(place=place)


def set_role(graph: Graph, place: int, typed: str) -> Edited:
    if not place:
        raise EditError("The top has no relation above it.")
    new = graph.branches[place]._replace(role=checked_role(typed), is_role_suggested=False)
    if new.role != graph.branches[place].role:
        _refuse_repeat(graph, new)
    return _replaced(graph, place, new)


def move(graph: Graph, place: int, parent: int) -> Edited:
    """Hang a branch from another node."""
    old, variable = graph.branches[place], _variable(graph, parent)
    if not place:
        raise EditError("The top hangs from nothing. Make another node the top first.")
    new = old._replace(parent=variable, is_role_suggested=False)
    if variable != old.parent:
        _refuse_repeat(graph, new)
    edited = _rebuilt([*graph.branches[:place], *graph.branches[place + 1 :], new], new)
    if edited.graph is None or len(edited.graph.branches) < len(graph.branches) or variable == old.target:
        raise EditError("A node cannot hang from one that is under it.")
    return edited


def merge(graph: Graph, place: int, other: int) -> Edited:
    """Make two nodes one, with the concept of `other` and the relations of both."""
    gone, kept = _variable(graph, place), _variable(graph, other)
    if gone == kept:
        raise EditError("Choose another node.")
    words = tuple(
        sorted({*graph.branches[graph.home(place)].words, *graph.branches[graph.home(other)].words})
    )
    merged: dict[tuple[str, ...], Branch] = {}
    for branch in graph.branches:
        if branch.target == gone:
            branch = branch._replace(target=kept, concept="", words=(), is_value_suggested=False)
        branch = branch._replace(parent=kept if branch.parent == gone else branch.parent)
        if branch.concept and branch.target == kept:
            node = branch._replace(words=words, is_value_suggested=False)
            # What joined the two would now be a loop.
            branch = node._replace(parent="", role="") if node.parent == kept else node
        if branch.parent != branch.target and (branch.concept or branch[:3] not in merged):
            merged[branch[:3]] = branch
    top = kept if graph.branches[0].target == gone else graph.branches[0].target
    return _rebuilt(list(merged.values()), graph.branches[other], top)


def remove(graph: Graph, place: int) -> Edited:
    """Cut a branch. A node that another relation still reaches stays, there. The top gives way to an only child."""
    old = graph.branches[place]
    if place:
        cut = [old._replace(parent="", role="")] * bool(old.concept)
        rest = [*graph.branches[:place], *cut, *graph.branches[place + 1 :]]
        return _rebuilt(rest, graph.branches[graph.places[old.parent]])
    heirs = [child for child in graph.children[0] if graph.branches[child].concept]
    if len(heirs) > 1:
        raise EditError("The top holds the graph together. Make another node the top first.")
    if not heirs:
        return Edited(None)
    heir = graph.branches[heirs[0]]._replace(parent="", role="", is_role_suggested=False)
    rest = [
        branch
        for branch in graph.branches
        if branch.target != old.target and branch.identity != heir.identity
    ]
    return _rebuilt([heir, *rest], heir)


def set_top(graph: Graph, place: int) -> Edited:
    """The relations on the way to the old top are inverted, so the triples stay the same."""
    if graph.is_constant(place):
        raise EditError("A constant cannot be the top.")
    top = graph.branches[graph.home(place)]
    branches = [graph.branches[0]._replace(is_role_suggested=False), *graph.branches[1:]]
    return _rebuilt(branches, top, top.target, may_invert=True)._replace(place=0)


def toggle_polarity(graph: Graph, place: int, words: Iterable[int] = ()) -> Edited:
    node = graph.places[graph.branches[place].parent] if graph.is_constant(place) else graph.home(place)
    negation = Branch(graph.branches[node].target, POLARITY, "-", "", tuple(words))
    others = [branch for branch in graph.branches if branch[:3] != negation[:3]]
    added = [negation] * (len(others) == len(graph.branches))
    return _rebuilt([others[0], *added, *others[1:]], graph.branches[node])


def toggle_alignment(graph: Graph, place: int, words: Collection[int]) -> Edited:
    """Add the words to a branch's, or if it has them all, take them away."""
    old = graph.branches[place]
    new = {*old.words} - {*words} if {*words} <= {*old.words} else {*old.words, *words}
    return _replaced(graph, place, old._replace(words=tuple(sorted(new))))


def confirm(graph: Graph, place: int) -> Edited:
    """Make one concept, and the relation above it, a person's."""
    return _replaced(
        graph, place, graph.branches[place]._replace(is_value_suggested=False, is_role_suggested=False)
    )


def realigned(graph: Graph, new_words: Callable[[int], Iterable[int]]) -> Graph:
    def moved(words: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(new for word in words for new in new_words(word)))

    return Graph(
        tuple(b._replace(words=moved(b.words), role_words=moved(b.role_words)) for b in graph.branches)
    )


def with_marks_of(typed: Graph, before: Graph) -> Graph:
    """What was a suggestion, and has not been typed anew, still is."""
    values = {(b.identity, b.concept) for b in before.branches if b.is_value_suggested}
    roles = {branch[:3] for branch in before.branches if branch.is_role_suggested}
    return Graph(
        tuple(
            b._replace(is_value_suggested=(b.identity, b.concept) in values, is_role_suggested=b[:3] in roles)
            for b in typed.branches
        )
    )


def confirmed_part(graph: Graph) -> Graph | None:
    """What people have decided, with the branches that join it to the top."""
    kept = set()
    for place, branch in reversed(list(enumerate(graph.branches))):
        if not branch.is_role_suggested or (graph.home(place) == place and not branch.is_value_suggested):
            kept.add(place)
    waiting = list(kept)
    while waiting:
        place = waiting.pop()
        needed = {graph.home(place), graph.places.get(graph.branches[place].parent, 0)} - kept
        kept |= needed
        waiting += needed
    return Graph(tuple(graph.branches[place] for place in sorted(kept))) if kept else None


def _renamed(graph: Graph, taken: Collection[str]) -> Graph:
    used, names = {*taken, *(branch.target for branch in graph.branches)}, {}
    for variable, place in graph.places.items():
        if variable in taken:
            names[variable] = free_variable(graph.branches[place].concept, used)
            used.add(names[variable])
    return Graph(
        tuple(
            b._replace(parent=names.get(b.parent, b.parent), target=names.get(b.target, b.target))
            for b in graph.branches
        )
    )


def sentences_of(graph: Graph) -> list[Graph]:
    """The parts of a `multi-sentence`, if nothing else would be lost with it; otherwise the graph itself."""
    tops = [graph.branches[place] for place in graph.children[0]]
    if graph.branches[0].concept != MULTI_SENTENCE or not all(
        t.concept and t.role[:3] == "snt" for t in tops
    ):
        return [graph]
    return [arranged(top.target, graph.branches[1:]) for top in tops] or [graph]


def joined(graphs: Sequence[Graph]) -> Graph:
    """One `multi-sentence` of several graphs."""
    if len(graphs) == 1:
        return graphs[0]
    taken: set[str] = set()
    parts = []
    for part in (part for graph in graphs for part in sentences_of(graph)):
        parts.append(_renamed(part, taken))
        taken.update(branch.target for branch in parts[-1].branches)
    branches = [Branch("", "", top := free_variable(MULTI_SENTENCE, taken), MULTI_SENTENCE)]
    for number, part in enumerate(parts, 1):
        branches += [part.branches[0]._replace(parent=top, role=f"snt{number}"), *part.branches[1:]]
    return Graph(tuple(branches))

"""From rules of any shape to a `Grammar` with the same trees and probabilities.

    VP -> 'give' NP NP      VP -> /1 /2      /1 -> 'give'      /2 -> NP NP

An empty rule is folded into those that use it, since a phrase without words is never proposed.
"""

from collections import defaultdict
from collections.abc import Sequence

from .grammar import Grammar, Numbering, Production, Rules, Terminal
from .symbols import HELPER

Table = dict[tuple[int, ...], float]
_EMPTINESS_ROUNDS = 50


def _fold_empty_rules(empty: dict[int, float], binary: Table, unary: Table) -> None:
    vanishing = dict(empty)
    for _ in range(_EMPTINESS_ROUNDS):
        again = defaultdict(float, empty)
        for (parent, *children), probability in [*binary.items(), *unary.items()]:
            for child in children:
                probability *= vanishing.get(child, 0)
            again[parent] += probability
        vanishing = again
    for (parent, left, right), probability in binary.items():
        for kept, lost in [(left, right), (right, left)]:
            if folded := probability * vanishing.get(lost, 0):
                unary[parent, kept] += folded


def normal_form(productions: Sequence[Production]) -> Grammar:
    """The first rule's parent is the start symbol."""
    # A helper's key is what it stands for.
    symbols, terminals = Numbering[str | tuple[str | Terminal, ...]](), Numbering[str]()
    binary: Table = defaultdict(float)
    unary: Table = defaultdict(float)
    lexical: Table = defaultdict(float)
    empty: dict[int, float] = defaultdict(float)
    waiting = [(symbols[parent], children, probability) for parent, children, probability in productions]

    def symbol(children: tuple[str | Terminal, ...]) -> int:
        if len(children) == 1 and isinstance(children[0], str):
            return symbols[children[0]]
        if (key := (HELPER, *children)) not in symbols:
            waiting.append((symbols[key], children, 1.0))
        return symbols[key]

    for parent, children, probability in waiting:
        if not children:
            empty[parent] += probability
        elif len(children) > 1:
            binary[parent, symbol(children[:1]), symbol(children[1:])] += probability
        elif isinstance(children[0], Terminal):
            lexical[parent, terminals[children[0].word]] += probability
        else:
            unary[parent, symbol(children)] += probability
    if empty:
        _fold_empty_rules(empty, binary, unary)
    names = [key if isinstance(key, str) else f"{HELPER} {number}" for key, number in symbols.items()]
    return Grammar(names, list(terminals), Rules.of(binary, 2), Rules.of(unary, 1), Rules.of(lexical, 1))

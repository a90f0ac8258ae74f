"""A grammar arranged for the chart, beside a coarse copy without annotations that does the pruning.

Each span is built in two steps: a binary or lexical rule makes its *bottom* symbol, and a *chain* of unary
rules, perhaps of none, leads up to its *top* symbol. So all the phrases over a span are chosen at once, and
people's demands on a span are a matter of which chains it may take.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from treewright.treebank.constituent import WRAPPERS

from ...arrays import Flags, Floats, Ints, ints
from ..constraints import Constraints
from ..examples import Chain
from ..forest import Meaning
from .grammar import START, Grammar, Numbering, Rules
from .lexicon import terminal_for
from .symbols import HELPER, ROOT, label_of

#: Of the chains between two symbols, how many are kept. Only a dense web of unary rules has more.
_MOST_CHAINS = 12
#: The symbols of a partial analysis: a row of pieces, and one of them.
PIECES, PIECE = f"{HELPER} pieces", f"{HELPER} piece"
#: As a log probability: so much that fewer pieces nearly always win.
_PIECE_COST = 60.0
#: The shape of the chain that only passes a row of pieces on. Every span may take it.
_ROW_OF_PIECES = 0


class Layout(NamedTuple):
    """Rules as the kernels read them."""

    #: Parent, left and right, in the order of the left child. `by_left[s]` has the first rule of symbol
    #: `s`, the first whose right child can only be a word, and the end of its rules.
    binary: Ints
    binary_weights: Floats
    by_left: Ints
    #: Top, bottom, shape over several words, and shape over one word; in the order of the bottom.
    #: A *shape* is the number of the categories that the chain puts over its span, and of that meaning.
    chains: Ints
    chain_weights: Floats
    by_bottom: Ints


class Words(NamedTuple):
    """The symbols that a sentence's words can have. Those of word `i` are `firsts[i]:firsts[i + 1]`."""

    firsts: Ints
    symbols: Ints
    weights: Floats


class Permits(NamedTuple):
    """`shapes[rows[start, stop]]` says which shapes a span may take."""

    rows: Ints
    shapes: Flags


def _layout(symbols: int, binary: Rules, chains: Rules) -> Layout:
    is_wide = np.zeros(symbols, dtype=bool)
    is_wide[chains.parts[np.isin(chains.parts[:, 1], binary.parts[:, 0]), 0]] = True
    keys = 2 * binary.parts[:, 1] + ~is_wide[binary.parts[:, 2]]
    order, chain_order = keys.argsort(kind="stable"), chains.parts[:, 1].argsort(kind="stable")
    return Layout(
        binary.parts[order],
        binary.weights[order],
        ints(keys[order].searchsorted(2 * np.arange(symbols)[:, None] + np.arange(3))),
        chains.parts[chain_order],
        chains.weights[chain_order],
        ints(chains.parts[chain_order, 1].searchsorted(np.arange(symbols + 1))),
    )


def _unary_paths(grammar: Grammar) -> Iterator[tuple[float, tuple[int, ...]]]:
    """Each chain's weight and its symbols from the top. No symbol comes twice in one."""
    above: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for (parent, child), weight in zip(
        grammar.unary.parts.tolist(), grammar.unary.weights.tolist(), strict=True
    ):
        above[child].append((parent, weight))
    for bottom in np.union1d(grammar.binary.parts[:, 0], grammar.lexical.parts[:, 0]).tolist():
        heap: list[tuple[float, tuple[int, ...]]] = [(0.0, (bottom,))]
        reached: Counter[int] = Counter()
        while heap:
            cost, path = heapq.heappop(heap)
            reached[path[0]] += 1
            if reached[path[0]] <= _MOST_CHAINS:
                yield -cost, path
                for parent, weight in above[path[0]]:
                    if parent not in path:
                        heapq.heappush(heap, (cost - weight, (parent, *path)))


def _with_pieces(grammar: Grammar) -> Grammar:
    pieces, piece = len(grammar.symbols), len(grammar.symbols) + 1
    shown = ints([number for number, name in enumerate(grammar.symbols) if name != ROOT and label_of(name)])
    priors = np.log(grammar.frequencies[shown] / grammar.frequencies.sum())
    unary = Rules(ints([(pieces, piece), *((piece, symbol) for symbol in shown)]), np.append(0, priors))
    return Grammar(
        [*grammar.symbols, PIECES, PIECE],
        grammar.terminals,
        grammar.binary.joined(Rules(ints([(pieces, piece, pieces)]), np.array([-_PIECE_COST]))),
        grammar.unary.joined(unary),
        # A terminal beyond the last, which stands for every word that the grammar lacks.
        grammar.lexical.joined(Rules(ints([(piece, len(grammar.terminals))]), np.zeros(1))),
    )


class Tables:
    def __init__(self, grammar: Grammar, in_pieces: bool = False) -> None:
        """With `in_pieces`, a sentence is any row of phrases and words."""
        self.start = len(grammar.symbols) if in_pieces else START
        self.in_pieces = in_pieces
        self.grammar = grammar = _with_pieces(grammar) if in_pieces else grammar
        self.terminals = {word: number for number, word in enumerate(grammar.terminals)}
        self._labels = np.array(list(map(label_of, grammar.symbols)), dtype=object)

        shapes = Numbering[tuple[bool, Chain] | None]({None: _ROW_OF_PIECES})
        chains = self._chains(shapes)
        self._shapes = list(shapes)
        #: That of each shape, and then that of each symbol as a word's tag.
        self.meanings = [Meaning(shape[1] if shape else ()) for shape in shapes]
        self.meanings += [Meaning(tag=label) for label in self._labels]
        self.fine = _layout(len(grammar.symbols), grammar.binary, chains)

        coarse, self.coarse_of, self.shares = grammar.projection
        is_unary = chains.parts[:, :1] != chains.parts[:, 1:2]
        coarse_chains = np.concatenate(
            [self.coarse_of[chains.parts[:, :2]], chains.parts[:, 2:], is_unary], 1
        )
        self.coarse = _layout(
            len(coarse),
            grammar.binary.merged(self.coarse_of[grammar.binary.parts], self.shares),
            chains.merged(coarse_chains, self.shares),
        )

        parts, weights = grammar.lexical
        order = parts[:, 1].argsort(kind="stable")
        firsts = parts[order, 1].searchsorted(np.arange(len(grammar.terminals) + 2))
        self._lexicon = Words(ints(firsts), parts[order, 0], weights[order])
        self._tags = np.unique(parts[:, 0])

    def _categories(self, path: Sequence[int]) -> Chain:
        labels = (self._labels[s] for s in path if s != START or self._labels[s] not in WRAPPERS)
        return tuple(filter(None, labels))

    def _chains(self, shapes: Numbering[tuple[bool, Chain] | None]) -> Rules:
        grammar = self.grammar
        useful = {self.start, *grammar.binary.parts[:, 1:].ravel().tolist()}
        wide, narrow = (
            set(np.unique(rules.parts[:, 0]).tolist()) for rules in (grammar.binary, grammar.lexical)
        )
        rows, weights = [], []
        for weight, path in _unary_paths(grammar):
            top, bottom, upper = path[0], path[-1], self._categories(path[:-1])
            if top in useful:
                # A shape that the chain can never have is not listed, so that no demand counts on it.
                is_wide = bottom in wide and grammar.symbols[bottom] != PIECES
                several = shapes[(False, self._categories(path)) if is_wide else None]
                one = shapes[(True, upper) if bottom in narrow else None]
                rows.append((top, bottom, several, one))
                weights.append(weight)
        return Rules(ints(rows).reshape(-1, 4), np.array(weights))

    def terminals_of(self, forms: Sequence[str]) -> list[int]:
        """A word that the grammar lacks gets the number after the last."""
        found = (terminal_for(form, self.terminals) for form in forms)
        return [len(self.grammar.terminals) if terminal is None else terminal for terminal in found]

    def words(self, terminals: Sequence[int], tags: Sequence[str | None]) -> Words:
        """A confirmed tag is the only one that its word can have, if the grammar knows that tag at all."""
        firsts, all_symbols, all_weights = self._lexicon
        symbols, weights = [], []
        for terminal, tag in zip(terminals, tags, strict=True):
            own = slice(firsts[terminal], firsts[terminal + 1])
            allowed, scores = all_symbols[own], all_weights[own]
            if tag and len(tagged := self._tags[self._labels[self._tags] == tag]):
                # Where the word was never seen with one of the tag's symbols, that is unlikely but possible.
                by_symbol = np.full(len(self._labels), scores.min(initial=0) - 10)
                by_symbol[allowed] = scores
                allowed, scores = tagged, by_symbol[tagged]
            symbols.append(allowed)
            weights.append(scores)
        return Words(np.cumsum([0, *map(len, symbols)]), np.concatenate(symbols), np.concatenate(weights))

    def permits(self, constraints: Constraints, with_kept_labels: bool) -> Permits:
        everything = np.ones(len(self._shapes), dtype=bool)
        rows, shapes = constraints.open_spans().astype(np.int64), [~everything, everything]
        for (start, stop), demand in constraints.demands.items():
            fitting = {n: s[1] for n, s in enumerate(self._shapes) if s and s[0] == (stop - start == 1)}
            if rows[start, stop] and fitting:
                rows[start, stop] = len(shapes)
                shapes.append(~everything)
                asked = demand if with_kept_labels else demand._replace(kept=())
                shapes[-1][list(fitting)] = asked.met_by(list(fitting.values()))
        table = np.stack(shapes)
        table[:, _ROW_OF_PIECES] = True
        return Permits(rows, table)

"""CKY from coarse to fine (Charniak and others 2006).

The coarse grammar fills a whole chart, inside and outside. A symbol over a span survives if the best coarse
tree through it is within a beam of the best of all. The full grammar then builds a forest on the survivors.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Ints, kernel
from ..forest import NOTHING, RIGHT, SAYS, Forest
from .tables import Layout, Permits, Tables, Words

_TOP, _BOTTOM = 0, 1
#: Beyond this many edges, a forest is given up for one with a narrower beam.
_MOST_EDGES = 3_000_000


@kernel
def _cell(start: int, stop: int) -> int:
    return stop * (stop - 1) // 2 + start


@kernel
def _best_inside(rules: Layout, words: Words, coarse_of: Ints, shares: Floats, permits: Permits) -> Floats:
    """By layer, cell and coarse symbol, the log probability of the best subtree."""
    binary, binary_weights, by_left, chains, chain_weights, by_bottom = rules
    length, symbols = len(words.firsts) - 1, len(by_left)
    inside = np.full((2, _cell(0, length + 1), symbols), -np.inf)
    # For each cell, its top symbols that have rules as a left child.
    lefts, left_counts = np.empty(inside.shape[1:], np.int32), np.zeros(inside.shape[1], np.int64)
    for width in range(1, length + 1):
        for start in range(length - width + 1):
            stop = start + width
            cell = _cell(start, stop)
            top, bottom = inside[_TOP, cell], inside[_BOTTOM, cell]
            if width == 1:
                for entry in range(words.firsts[start], words.firsts[stop]):
                    tag = words.symbols[entry]
                    weight = words.weights[entry] + shares[tag]
                    bottom[coarse_of[tag]] = np.logaddexp(bottom[coarse_of[tag]], weight)
            for split in range(start + 1, stop):
                left_cell, right = _cell(start, split), inside[_TOP, _cell(split, stop)]
                ending = 2 if stop - split == 1 else 1
                for place in range(left_counts[left_cell]):
                    left = lefts[left_cell, place]
                    left_score = inside[_TOP, left_cell, left]
                    for rule in range(by_left[left, 0], by_left[left, ending]):
                        score = left_score + right[binary[rule, 2]] + binary_weights[rule]
                        if score > bottom[binary[rule, 0]]:
                            bottom[binary[rule, 0]] = score
            permitted = permits.shapes[permits.rows[start, stop]]
            for symbol in range(symbols):
                if bottom[symbol] > -np.inf:
                    for chain in range(by_bottom[symbol], by_bottom[symbol + 1]):
                        if permitted[chains[chain, 2 + (width == 1)]]:
                            score = bottom[symbol] + chain_weights[chain]
                            top[chains[chain, 0]] = max(top[chains[chain, 0]], score)
            for symbol in range(symbols):
                if top[symbol] > -np.inf and by_left[symbol, 0] < by_left[symbol, 2]:
                    lefts[cell, left_counts[cell]] = symbol
                    left_counts[cell] += 1
    return inside


@kernel
def _survivors(rules: Layout, inside: Floats, permits: Permits, start_symbol: int, beam: float) -> Flags:
    """The outside pass. It goes on only from survivors, since the best tree through one has no others."""
    binary, binary_weights, by_left, chains, chain_weights, _ = rules
    length = len(permits.rows) - 1
    outside = np.full(inside.shape, -np.inf)
    outside[_TOP, _cell(0, length), start_symbol] = 0
    least = inside[_TOP, _cell(0, length), start_symbol] - beam
    is_reached = np.zeros(inside.shape[1], np.bool_)
    is_reached[_cell(0, length)] = True
    for width in range(length, 0, -1):
        for start in range(length - width + 1):
            stop = start + width
            cell = _cell(start, stop)
            if not is_reached[cell]:
                continue
            above, permitted = outside[_BOTTOM, cell], permits.shapes[permits.rows[start, stop]]
            for chain in range(len(chains)):
                if permitted[chains[chain, 2 + (width == 1)]]:
                    score = outside[_TOP, cell, chains[chain, 0]] + chain_weights[chain]
                    above[chains[chain, 1]] = max(above[chains[chain, 1]], score)
            for split in range(start + 1, stop):
                left_cell, right_cell = _cell(start, split), _cell(split, stop)
                left_inside, right_inside = inside[_TOP, left_cell], inside[_TOP, right_cell]
                left_outside, right_outside = outside[_TOP, left_cell], outside[_TOP, right_cell]
                ending = 2 if stop - split == 1 else 1
                for left in range(len(by_left)):
                    if left_inside[left] == -np.inf:
                        continue
                    for rule in range(by_left[left, 0], by_left[left, ending]):
                        right, score = binary[rule, 2], above[binary[rule, 0]] + binary_weights[rule]
                        if score + left_inside[left] + right_inside[right] > least:
                            left_outside[left] = max(left_outside[left], score + right_inside[right])
                            right_outside[right] = max(right_outside[right], score + left_inside[left])
                            is_reached[left_cell] = is_reached[right_cell] = True
    alive: Flags = inside + outside > least
    return alive


@kernel
def _edges(
    rules: Layout, words: Words, coarse_of: Ints, permits: Permits, alive: Flags, goal: int
) -> tuple[Ints, Floats, Ints]:
    """A forest's edges and weights, and each node's symbol. If there is a tree, the root's edge is last."""
    binary, binary_weights, by_left, chains, chain_weights, by_bottom = rules
    length, first_tag_meaning = len(words.firsts) - 1, permits.shapes.shape[1]
    # Numba takes a list's type from an example.
    edges, weights, symbol_of = [(0, 0, 0, 0, 0, 0)][:0], [0.0][:0], [0][:0]
    # For each cell, the range of its top nodes.
    first_tops, end_tops = np.zeros(alive.shape[1], np.int64), np.zeros(alive.shape[1], np.int64)
    # By symbol, the latest node of each role. One from another cell than that in question is stale.
    as_bottom = np.full(len(by_left), NOTHING)
    as_top, as_right = as_bottom.copy(), as_bottom.copy()
    for width in range(1, length + 1):
        for start in range(length - width + 1):
            stop = start + width
            cell, first_bottom = _cell(start, stop), len(symbol_of)
            may_be_top, may_be_bottom = alive[_TOP, cell], alive[_BOTTOM, cell]
            if len(edges) > _MOST_EDGES or not may_be_bottom.any():
                continue
            if width == 1:
                for entry in range(words.firsts[start], words.firsts[stop]):
                    tag = words.symbols[entry]
                    if may_be_bottom[coarse_of[tag]]:
                        edges.append((len(symbol_of), NOTHING, NOTHING, first_tag_meaning + tag, start, stop))
                        weights.append(words.weights[entry])
                        symbol_of.append(tag)
            for split in range(start + 1, stop):
                left_cell, right_cell = _cell(start, split), _cell(split, stop)
                first_right, end_right = first_tops[right_cell], end_tops[right_cell]
                if first_tops[left_cell] == end_tops[left_cell] or first_right == end_right:
                    continue
                for right in range(first_right, end_right):
                    as_right[symbol_of[right]] = right
                ending = 2 if stop - split == 1 else 1
                for left in range(first_tops[left_cell], end_tops[left_cell]):
                    for rule in range(by_left[symbol_of[left], 0], by_left[symbol_of[left], ending]):
                        parent, right = binary[rule, 0], as_right[binary[rule, 2]]
                        if first_right <= right < end_right and may_be_bottom[coarse_of[parent]]:
                            if as_bottom[parent] < first_bottom:
                                as_bottom[parent] = len(symbol_of)
                                symbol_of.append(parent)
                            edges.append((as_bottom[parent], left, right, NOTHING, start, stop))
                            weights.append(binary_weights[rule])
            first_tops[cell], permitted = len(symbol_of), permits.shapes[permits.rows[start, stop]]
            for bottom in range(first_bottom, first_tops[cell]):
                for chain in range(by_bottom[symbol_of[bottom]], by_bottom[symbol_of[bottom] + 1]):
                    top, shape = chains[chain, 0], chains[chain, 2 + (width == 1)]
                    if may_be_top[coarse_of[top]] and permitted[shape]:
                        if as_top[top] < first_tops[cell]:
                            as_top[top] = len(symbol_of)
                            symbol_of.append(top)
                        edges.append((as_top[top], bottom, NOTHING, shape, start, stop))
                        weights.append(chain_weights[chain])
            end_tops[cell] = len(symbol_of)
    if first_tops[_cell(0, length)] <= as_top[goal] < end_tops[_cell(0, length)]:
        edges.append((len(symbol_of), as_top[goal], NOTHING, NOTHING, 0, length))
        weights.append(0.0)
        symbol_of.append(goal)
    return np.array(edges), np.array(weights), np.array(symbol_of)


class Chart(NamedTuple):
    forest: Forest
    #: For each node.
    symbols: Ints


def fill_chart(tables: Tables, words: Words, permits: Permits, beam: float) -> Chart | None:
    """The trees within the beam, which is widened if it holds none. None if none is found even so."""
    inside = _best_inside(tables.coarse, words, tables.coarse_of, tables.shares, permits)
    length, goal = len(words.firsts) - 1, int(tables.coarse_of[tables.start])
    if inside[_TOP, _cell(0, length), goal] == -np.inf:
        return None
    widenings, has_overflowed = 2, False
    while True:
        alive = _survivors(tables.coarse, inside, permits, goal, beam)
        if tables.in_pieces:
            # Whatever else is pruned, each word can be a piece.
            alive[:, :, goal:] = alive[:, [_cell(word, word + 1) for word in range(length)]] = True
        edges, weights, symbols = _edges(tables.fine, words, tables.coarse_of, permits, alive, tables.start)
        if len(edges) and edges[-1, SAYS] == edges[-1, RIGHT] == NOTHING:
            return Chart(Forest(length, edges, weights, tables.meanings), symbols)
        if len(edges) > _MOST_EDGES and beam > 0.01:
            beam, has_overflowed = beam / 2, True
        elif widenings and not has_overflowed:
            beam, widenings = beam * 2, widenings - 1
        else:
            return None

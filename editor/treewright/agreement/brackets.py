"""Bracket scores for a passage whose two trees may rest on different tokens."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from treewright.treebank import Sentence

from .parseval import Bracket, Outcome, brackets_in, default_conventions, score_tree, shared_and_crossing
from .source import bare


class BracketCounts(NamedTuple):
    matched: int = 0
    a: int = 0
    b: int = 0
    #: The brackets of `b` that cross one of `a`; between annotators, the mean of both directions.
    crossing: float = 0


def _word_spans(sentences: Sequence[Sentence]) -> list[list[tuple[float, float]]]:
    """The characters that each word covers. The words of a multiword token share its characters evenly."""
    spans: list[list[tuple[float, float]]] = []
    offset = 0.0
    for sentence in sentences:
        lengths = [len(bare(row.form)) / len(words) for row, words in sentence.tokens for _ in words]
        edges = [round(edge, 6) for edge in accumulate(lengths, initial=offset)]
        spans.append(list(pairwise(edges)))
        offset = edges[-1]
    return spans


def _by_characters(a: Sequence[Sentence], b: Sequence[Sentence], is_symmetric: bool) -> list[list[Bracket]]:
    """Characters that gold, or between annotators either one, tags as punctuation belong to no bracket."""
    conventions, spans = default_conventions(), [_word_spans(side) for side in (a, b)]
    edges = sorted({edge for side in spans for sentence in side for span in sentence for edge in span})
    place = {edge: index for index, edge in enumerate(edges)}
    trees = [
        [sentence.phrase_layer.tree if sentence.phrase_layer else None for sentence in side]
        for side in (a, b)
    ]
    dropped = {
        piece
        for side in range(1 + is_symmetric)
        for tree, words in zip(trees[side], spans[side], strict=True)
        for leaf in (tree.leaves() if tree else ())
        if leaf.word is not None and leaf.label in conventions.deleted
        for piece in range(*(place[edge] for edge in words[leaf.word]))
    }
    number = {
        piece: n for n, piece in enumerate(piece for piece in range(len(edges)) if piece not in dropped)
    }
    found: list[list[Bracket]] = [[], []]
    for side in (0, 1):
        for tree, words in zip(trees[side], spans[side], strict=True):
            units = {
                n: [number[p] for p in range(place[start], place[stop]) if p in number]
                for n, (start, stop) in enumerate(words)
            }
            found[side] += brackets_in(tree, units, conventions) if tree else ()
    return found


def count_brackets(a: Sequence[Sentence], b: Sequence[Sentence], official: bool) -> BracketCounts | None:
    """None for a sentence that evalb would leave out, because the trees differ on what is punctuation."""
    is_same_words = len(a) == len(b) == 1 and [w.form for w in a[0].words] == [w.form for w in b[0].words]
    if official and is_same_words and a[0].phrase_layer and b[0].phrase_layer:
        score = score_tree(
            a[0].phrase_layer.tree, b[0].phrase_layer.tree, default_conventions(), checks_words=False
        )
        return (
            None
            if score.outcome is not Outcome.SCORED
            else BracketCounts(score.matched, score.gold, score.test, score.crossing)
        )
    first, second = _by_characters(a, b, not official)
    matched, crossing = shared_and_crossing(first, second)
    both_ways = crossing if official else (crossing + shared_and_crossing(second, first)[1]) / 2
    return BracketCounts(matched, len(first), len(second), both_ways)

"""Crossing arcs for a parser that cannot build them (Nivre and Nilsson 2005).

For training, a crossing arc is lifted to a higher head, and its relation records that of the true head, as in
`nmod↑obj`. After parsing, a word with such a relation goes down to the nearest word below its head that fits.
"""

from collections.abc import Sequence

LIFT_MARK = "↑"


def _is_below(heads: Sequence[int], word: int, ancestor: int) -> bool:
    while word and word != ancestor:
        word = heads[word - 1]
    return word == ancestor


def _shortest_crossing(heads: Sequence[int]) -> int | None:
    """The dependent of the shortest arc that spans a word from outside its head's subtree."""
    crossing = [
        (abs(head - word), word)
        for word, head in enumerate(heads, 1)
        if not all(_is_below(heads, inner, head) for inner in range(min(word, head) + 1, max(word, head)))
    ]
    return min(crossing)[1] if crossing else None


def lifted(heads: Sequence[int], relations: Sequence[str | None]) -> tuple[list[int], list[str | None]]:
    """A projective version of a tree."""
    new_heads, new_relations = list(heads), list(relations)
    while word := _shortest_crossing(new_heads):
        new_heads[word - 1] = new_heads[new_heads[word - 1] - 1]
        own, of_head = relations[word - 1], relations[heads[word - 1] - 1]
        new_relations[word - 1] = own and of_head and own + LIFT_MARK + of_head
    return new_heads, new_relations


def lowered(
    heads: Sequence[int], relations: Sequence[str], fixed: Sequence[bool]
) -> tuple[list[int], list[str]]:
    """The opposite of `lifted`, as nearly as the marks allow. Words that are `fixed` keep their heads."""
    new_heads = list(heads)
    plain = [relation.partition(LIFT_MARK)[0] for relation in relations]
    for word, relation in enumerate(relations, 1):
        if LIFT_MARK in relation and heads[word - 1] and not fixed[word - 1]:
            wanted, level = relation.partition(LIFT_MARK)[2], {new_heads[word - 1]}
            while level := {w for w, head in enumerate(new_heads, 1) if head in level and w != word}:
                if fitting := [(abs(w - word), w) for w in level if plain[w - 1] == wanted]:
                    new_heads[word - 1] = min(fitting)[1]
                    break
    return new_heads, plain

"""UD's rule for punctuation: its arc crosses no other, and it stands in no gap of a phrase.

Words are numbered from 1, and `heads[word]` is a word's head. `heads[0]` stands for the root, and is 0.
"""

from collections.abc import Iterator, Sequence


def ancestors(heads: Sequence[int], word: int) -> Iterator[int]:
    """Nearest first, and the root, 0, last."""
    while word:
        word = heads[word]
        yield word


def is_misattached(heads: Sequence[int], mark: int) -> bool:
    head = heads[mark]
    low, high = sorted((head, mark))
    for word in range(low + 1, high):
        if not low <= heads[word] <= high and head not in ancestors(heads, word):
            return True
    above = set(ancestors(heads, mark))
    before, after = (range(head + 1, mark), range(mark + 1, len(heads)))
    if head > mark:
        before, after = range(1, mark), range(mark + 1, head)
    return any(
        heads[word] not in above and mark < heads[word] and (head < mark or heads[word] < head)
        for word in before
    ) or any(
        heads[word] not in above and heads[word] < mark and (head > mark or heads[word] > head)
        for word in after
    )


def is_projective(heads: Sequence[int]) -> bool:
    open_until = [len(heads)]
    spans = [(word, -head) if word < head else (head, -word) for word, head in enumerate(heads)]
    for start, negated_end in sorted(spans[1:]):
        while open_until[-1] <= start:
            open_until.pop()
        if -negated_end > open_until[-1]:
            return False
        open_until.append(-negated_end)
    return True

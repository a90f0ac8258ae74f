"""Which documents go to train, dev and test. What has a split keeps it, and only the rest is dealt out."""

import hashlib
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from treewright.treebank import Sentence

TRAIN, DEV, TEST = SPLITS = "train", "dev", "test"
_LEAST = 10_000
_NEW_DOCUMENT, _NEW_PARAGRAPH = re.compile(r"#\s*newdoc\b"), re.compile(r"#\s*newpar\b")


@dataclass
class Item:
    """A sentence of the corpus, on its way to a split."""

    #: Which file it is from, and its index there.
    source: int
    index: int
    sentence: Sentence
    split: str | None = None
    is_released: bool = True

    @property
    def size(self) -> int:
        return len(self.sentence.words) * self.is_released


Run = Sequence[Item]


def wanted_sizes(words: int) -> dict[str, int]:
    """The words that UD asks for in test and dev. Train has the rest."""
    if words < 2 * _LEAST:
        return {TEST: words, DEV: 0}
    if words <= 3 * _LEAST:
        return {TEST: _LEAST, DEV: 0}
    return dict.fromkeys((TEST, DEV), max(_LEAST, words // 10))


def opens_document(sentence: Sentence) -> bool:
    return any(map(_NEW_DOCUMENT.match, sentence.comments))


def opens_paragraph(sentence: Sentence) -> bool:
    return any(map(_NEW_PARAGRAPH.match, sentence.comments))


def wording_of(sentence: Sentence) -> str:
    """The same for two sentences that differ only in spacing, tokens or letter case."""
    return "".join("".join([token.row.form for token in sentence.tokens]).casefold().split())


def matches_in(earlier: Sequence[Sentence], now: Sequence[Sentence]) -> dict[int, int]:
    """For each sentence that was released before, its index then. Either its id or its words may have changed."""
    old, new = ([(one.sent_id or "", wording_of(one)) for one in sentences] for sentences in (earlier, now))
    found: dict[int, int] = {}
    for start, stop in ((0, 2), (1, 2), (0, 1)):
        claimed, waiting = set(found.values()), defaultdict[object, deque[int]](deque)
        for index, key in enumerate(old):
            if index not in claimed and any(key[start:stop]):
                waiting[key[start:stop]].append(index)
        for index, key in enumerate(new):
            if index not in found and waiting.get(key[start:stop]):
                found[index] = waiting[key[start:stop]].popleft()
    return found


def _cut(run: Run, opens: Callable[[Item, Item], bool]) -> list[Run]:
    starts = [n for n in range(1, len(run)) if opens(run[n - 1], run[n])]
    return [run[start:stop] for start, stop in pairwise([0, *starts, len(run)])]


def _size(run: Run) -> int:
    return sum(item.size for item in run)


def _pieces(run: Run, most: int) -> Iterator[Run]:
    """The paragraphs of a text that is no document, or the sentences of one that is too long."""
    for paragraph in _cut(run, lambda _, item: opens_paragraph(item.sentence)):
        yield from [paragraph] if _size(paragraph) <= most // 10 else ([item] for item in paragraph)


def _lot(document: Run) -> bytes:
    """Its place in an order that owes nothing to genre, to the order of the files, or to chance."""
    first = document[0].sentence
    return hashlib.sha256((first.meta("newdoc id") or first.text).encode()).digest()


def _follow_neighbours(run: Run) -> bool:
    """Put a run's new sentences with those of it that have a split. False if none has."""
    split = next((item.split for item in run if item.split), None)
    for item in run:
        split = item.split = item.split or split
    return split is not None


def _fill(free: list[Run], lacking: int, is_empty: bool) -> list[Run]:
    """Runs with as few words as will make up for `lacking`, and the earliest where there is a choice."""
    chosen, rest, wanted = [], [], lacking
    for run in free:
        if (size := _size(run)) <= lacking:
            chosen.append(run)
            lacking -= size
        else:
            rest.append(run)
    if lacking > 0 and rest:
        last = min(rest, key=_size)
        # A huge document is of more use in train, unless the split would have nothing at all.
        if _size(last) - lacking <= max(wanted, _LEAST) or (is_empty and not chosen):
            surplus = _size(last) - lacking
            while chosen and _size(chosen[-1]) <= surplus:
                surplus -= _size(chosen.pop())
            chosen.append(last)
    return chosen


def assign(items: Sequence[Item]) -> set[int]:
    """Give every item a split. Returns the sources that mark no documents, and are too long to be one."""
    wanted, cut_sources = wanted_sizes(_size(items)), set()
    most = max(wanted[TEST], _LEAST)
    documents = _cut(items, lambda last, item: item.source != last.source or opens_document(item.sentence))
    free: list[Run] = []
    for document in sorted(filter(None, documents), key=_lot):
        runs = [document]
        if not opens_document(document[0].sentence) and _size(document) > most:
            runs = list(_pieces(document, most))
        new = [run for run in runs if not _follow_neighbours(run) and _size(run)]
        cut_sources |= {document[0].source} if new and len(runs) > 1 else set()
        free += new
    held = Counter[str | None]()
    for item in items:
        held[item.split] += item.size
    for split in (TEST, DEV):
        if (lacking := wanted[split] - held[split]) > 0:
            for item in (item for run in _fill(free, lacking, not held[split]) for item in run):
                item.split = split
            free = [run for run in free if run[0].split is None]
    for item in items:
        item.split = item.split or TRAIN
    return cut_sources

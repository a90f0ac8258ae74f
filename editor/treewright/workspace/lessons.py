"""A document's finished trees in the order in which they were finished, for a parser that learns as they come."""

import threading
from collections.abc import Iterator
from itertools import chain

from treewright.treebank import Sentence
from treewright.treebank.edits import Status
from treewright.treebank.edits.filling import columns_in_use

from .document import Document
from .history import Applied
from .overview import Overview

#: Of the trees that a document has already, a learner is given this many: it takes in 100 a second.
_MOST_AT_FIRST = 1000


class Lessons:
    """Made on the window's thread. Any thread may read it."""

    def __init__(self, document: Document, overview: Overview) -> None:
        self._treebank, self._overview = document.treebank.snapshot(), overview
        self._at_first: list[tuple[int, Sentence | None]] | None = None
        self._lock = threading.Lock()
        #: Each sentence that has been finished or changed since, by key; with None if it is finished no more.
        self.later: list[tuple[int, Sentence | None]] = []
        document.listeners.append(self._follow)

    def _follow(self, applied: Applied) -> None:
        for splice, inverse in applied.pairs():
            gone: dict[int, Sentence | None] = {
                key: None for key, old in inverse.entries if old.has_human_tree
            }
            self.later += (gone | {key: new for key, new in splice.entries if new.has_human_tree}).items()

    def _scan(self) -> Iterator[tuple[int, Sentence]]:
        for key in self._treebank.keys:
            known = self._overview.known_summary(key)
            is_untouched = known and known.status is Status.TO_DO and not known.is_suggested
            if not is_untouched and (sentence := self._treebank.by_key(key)).has_human_tree:
                yield key, sentence

    def _first(self) -> list[tuple[int, Sentence | None]]:
        with self._lock:
            if self._at_first is None:
                self._at_first = list(self._scan())
            return self._at_first

    def since(self, mark: int | None) -> tuple[dict[int, Sentence | None], int]:
        """What a learner has yet to learn, and the mark to ask with next time. A new learner has None."""
        later = self.later[mark:]
        first = self._first()[-_MOST_AT_FIRST:] if mark is None else []
        return dict(first + later), (mark or 0) + len(later)

    @property
    def columns(self) -> frozenset[str]:
        """Those that the finished trees use."""
        return columns_in_use(one for _, one in chain(self._first(), self.later) if one)

    def finished(self) -> list[Sentence]:
        return [sentence for sentence in dict(self._first() + self.later).values() if sentence]

"""The sentences in the UTF-8 bytes of a file, each parsed only when it is asked for."""

from collections.abc import Sequence
from typing import overload
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from treewright.treebank import Frame, Sentence, Treebank


class StoredSentences(Sequence[Sentence]):
    def __init__(
        self, data: bytes, offsets: NDArray[np.int64], line_counts: NDArray[np.int64], frame: Frame
    ) -> None:
        self.data, self.frame = data, frame
        #: Where each sentence starts, and last, where the final one ends.
        self.offsets = offsets
        self.line_counts = line_counts
        self._alive: WeakValueDictionary[int, Sentence] = WeakValueDictionary()

    def read(self, index: int) -> Sentence:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> list[Sentence]: ...
    def __getitem__(self, index: int | slice) -> Sentence | list[Sentence]:
        indices = range(len(self))
        return (
            list(map(self._held, indices[index])) if isinstance(index, slice) else self._held(indices[index])
        )

    def _held(self, index: int) -> Sentence:
        """A sentence that anyone still holds is not parsed again."""
        return self._alive.get(index) or self._alive.setdefault(index, self.read(index))

    def bytes_of(self, start: int, stop: int) -> bytes:
        return self.data[self.offsets[start] : self.offsets[stop]]


def is_as_read(treebank: Treebank) -> bool:
    """Whether it has just the sentences and the frame of its file."""
    stored = treebank.stored
    is_same = isinstance(stored, StoredSentences) and stored.frame == treebank.frame and not treebank.changed
    return is_same and treebank.keys == list(range(len(stored)))

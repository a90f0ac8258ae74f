"""Features of a token among its neighbours: does a sentence end with it, and is it several words here?"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from ..neural.spelling import word_shape
from .paragraphs import Span

_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…]+")
_REACH = 3


class _Look(NamedTuple):
    word: str
    shape: str
    #: Coarser than the shape: it lets a treebank with no question in it teach that `?` ends a sentence.
    kind: str


@lru_cache(maxsize=50_000)
def _look(form: str) -> _Look:
    kind = "stop" if _TERMINAL.fullmatch(form) else unicodedata.category(form[0])
    return _Look(form.lower(), word_shape(form), kind)


def token_features(text: str, spans: Sequence[Span]) -> Iterator[list[str]]:
    """A row for each token."""
    edge = [_Look("", "", "")] * _REACH
    looks = [*edge, *[_look(text[start:stop]) for start, stop in spans], *edge]
    since_stop = 0
    for index, (start, stop) in enumerate(spans):
        earlier, before, this, after, later, last = looks[index + 1 : index + 7]
        space = f"{text[start - 1 : start] == ' ':d}{text[stop : stop + 1] == ' ':d}"
        gap = f"{this.kind} {space} {after.kind}"
        yield [
            space[1], gap, this.word, after.word,
            f"{this.kind} {space[1]}", f"{this.word} {space} {after.kind}",
            f"{this.kind} {after.word} {after.kind}", f"{this.word} {after.word}",
            f"{before.word} {this.word}",
            f"{after.word} {later.word} {after.kind}", f"{before.word} {gap}", f"{gap} {later.word}",
            f"{this.shape} {space} {after.shape}", f"{before.shape} {this.shape} {after.shape}",
            f"{this.shape} {after.shape} {later.shape}", f"{before.kind} {gap}", f"{gap} {later.kind}",
            f"{earlier.kind} {before.kind} {gap} {later.kind}", f"{gap} {later.kind} {last.kind}",
            f"{this.word[-3:]} {after.kind}", f"{this.kind} {after.word[-3:]} {after.kind}",
            f"{before.word[-2:]} {this.word}", f"{this.word} {after.word[-2:]}",
            f"{earlier.word} {this.word}", f"{gap} {since_stop.bit_length()}",
            f"{gap} {min(index, 5)}", f"{gap} {min(len(spans) - index, 5)}",
            f"{min(len(before.word), 5)} {before.kind} {this.word} {after.kind}",
        ]  # fmt: skip
        since_stop = 0 if this.kind == "stop" else since_stop + 1

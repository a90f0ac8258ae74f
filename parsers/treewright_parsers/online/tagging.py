"""The HMM by itself, as a parser that fills the tags and lemmas."""

from collections.abc import Mapping, Sequence
from typing import Self

from treewright.treebank import Proposal, Sentence

from ..model_files import pack, unpacked
from ..proposals import parse_accepted, proposal_of
from .hmm import HmmTagger


class HmmParser:
    kind = "hmm"

    def __init__(self) -> None:
        self.tagger = HmmTagger()
        self._lessons: dict[int, Sentence] = {}

    @classmethod
    def load(cls, files: Mapping[str, bytes]) -> Self:
        parser = cls()
        if files:
            with unpacked(cls.kind, files) as parts:
                parser.tagger = HmmTagger.restore(parts["tagger"])
        return parser

    def files(self) -> dict[str, bytes]:
        return pack(self.kind, {"tagger": self.tagger.stored()})

    def learn(self, lessons: Mapping[int, Sentence | None]) -> None:
        for number, sentence in lessons.items():
            if earlier := self._lessons.pop(number, None):
                self.tagger.count(earlier, -1)
            if sentence:
                self._lessons[number] = sentence
                self.tagger.count(sentence)

    def parse(self, sentences: Sequence[Sentence]) -> list[Proposal]:
        return parse_accepted(
            sentences, lambda some: [proposal_of(None, self.tagger.columns(s)) for s in some]
        )

"""The whole contract between Treewright and a parser plugin. `docs/plugins.md` walks through one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, runtime_checkable

from treewright.treebank import DerivationStep, Proposal, Sentence, TextToken
from treewright.treebank.odds import Odds


@dataclass(frozen=True)
class ParserInfo:
    """A light description, so that listing parsers imports nothing heavy."""

    name: str
    title: str
    #: `module:callable`, which takes a `ParserSetup` and returns a `Parser`.
    factory: str
    #: `module:callable`, which takes a `TrainingTask` and returns a `TrainedModel`.
    trainer: str | None = None
    #: A model folder that serves when the user names none.
    default_model: Path | None = None
    #: For a parser whose models Treewright does not make: what to ask the user for, such as "Model file".
    model_prompt: str | None = None
    #: "dependencies", which covers all the columns, "phrases", which covers XPOS too, or a layer of meaning,
    #: such as "entities": see `Proposal.items`.
    layers: tuple[str, ...] = ("dependencies",)
    #: Any of "split", "derive", "rank", "weigh", "learn" and "describe": see the protocols below.
    abilities: tuple[str, ...] = ()
    #: The name of the parser that stands in when the user names a file, and not a folder, as the model.
    for_files: str | None = None


@dataclass(frozen=True)
class ParserSetup:
    #: For a model made by the parser's trainer: `TrainedModel.files`, checked against their digests.
    files: Mapping[str, bytes] = field(default_factory=dict)
    #: For a parser with a `model_prompt`: what the user answered.
    model: str | None = None
    threads: int = 1
    #: From `--set NAME=VALUE`.
    settings: Mapping[str, str] = field(default_factory=dict)


class Parser(Protocol):
    def parse(self, sentences: Sequence[Sentence]) -> Sequence[Proposal]:
        """One proposal per sentence. Values that are not blank are people's: keep them, and build on them."""


@runtime_checkable
class Splitter(Protocol):
    def split(self, paragraphs: Sequence[str]) -> Sequence[Sequence[Sequence[TextToken]]] | None:
        """For each paragraph, its sentences of tokens; or None if this model has not learnt to split.

        A paragraph is one line with single spaces. The tokens must spell it, spaces aside.
        """


@runtime_checkable
class Deriver(Protocol):
    def derive(self, sentence: Sentence) -> Sequence[DerivationStep]:
        """The steps by which `parse` reaches its tree."""


@runtime_checkable
class Ranker(Protocol):
    def alternatives(self, sentence: Sentence, k: int) -> Sequence[tuple[float, Proposal]]:
        """The `k` best analyses with their probabilities, best first."""


@runtime_checkable
class Weigher(Protocol):
    def weigh(self, sentences: Sequence[Sentence]) -> Sequence[Odds]:
        """For each word of each sentence, its readings with calibrated probabilities."""


@runtime_checkable
class Learner(Protocol):
    """Its factory makes an empty model when it is given no files."""

    def learn(self, lessons: Mapping[int, Sentence | None]) -> None:
        """Learn these at once. A lesson replaces an earlier one with its number, and None takes that back."""


@runtime_checkable
class Describer(Protocol):
    def describe(self) -> str:
        """The model as text that a person can read, such as its grammar."""


@dataclass(frozen=True)
class TrainingProgress:
    stage: str
    #: Of the whole training time, from 0 to 1.
    fraction: float
    #: LAS on held-out sentences, when it has just been measured.
    score: float | None = None


@dataclass(frozen=True)
class TrainingTask:
    #: In the order of their files, without suggestions, and perhaps partly annotated: see `Sentence.confirmed`.
    sentences: Sequence[Sentence]
    #: The user's development sentences. With none, the trainer holds out some of `sentences`.
    dev: Sequence[Sentence] = ()
    #: The name or folder of a pretrained encoder, which the user has asked for.
    encoder: str | None = None
    threads: int = 1
    settings: Mapping[str, str] = field(default_factory=dict)
    report: Callable[[TrainingProgress], None] = lambda progress: None


@dataclass(frozen=True)
class TrainedModel:
    #: The content of each of the model's files, by plain file name. The host writes them.
    files: Mapping[str, bytes]
    #: Percentages such as "LAS", measured on sentences that the model had not learnt from.
    scores: Mapping[str, float] = field(default_factory=dict)
    #: How many sentences those were.
    held_out: int = 0

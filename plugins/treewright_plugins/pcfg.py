"""The chart parser, as `pcfg` with a grammar read off trees, and as `grammar` with one written by hand."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

import treewright_resources
from treewright import (
    Parser,
    ParserError,
    ParserInfo,
    ParserSetup,
    TrainedModel,
    TrainingTask,
    hookimpl,
)

from .built_in import shipped_model, trained_model


@hookimpl
def treewright_parsers() -> Iterable[ParserInfo]:
    yield ParserInfo(
        name="pcfg",
        title="Probabilistic grammar, read off phrase trees",
        factory=f"{__name__}:load",
        trainer=f"{__name__}:train",
        default_model=shipped_model("en-pcfg"),
        layers=("phrases",),
        abilities=("rank", "describe"),
        for_files="grammar",
    )
    yield ParserInfo(
        name="grammar",
        title="Your own phrase-structure grammar",
        factory=f"{__name__}:load_text",
        model_prompt="Grammar file, in NLTK's notation",
        layers=("phrases",),
        abilities=("rank", "describe"),
    )


def load(setup: ParserSetup) -> Parser:
    from treewright_parsers.phrases.pcfg.parser import PcfgParser

    return PcfgParser.load(setup.files, setup.settings)


def load_text(setup: ParserSetup) -> Parser:
    from treewright_parsers.phrases.pcfg.parser import PcfgParser

    path = Path(setup.model or "").expanduser()
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise ParserError(f"{path}: the grammar cannot be read ({error.strerror}).") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ParserError(f"{path}, line {line}: this is not UTF-8. Save the grammar as UTF-8.") from error
    return PcfgParser.from_text(text, setup.settings, str(path))


def train(task: TrainingTask) -> TrainedModel:
    from treewright.treebank.head_rules import HeadRules
    from treewright_parsers.phrases.pcfg.trainer import train

    if task.encoder:
        raise ParserError("A grammar has no use for an encoder. Leave it out, or train the span parser.")
    rules = HeadRules.from_toml((treewright_resources.FOLDER / "head_rules.toml").read_text("utf-8"))
    return trained_model(partial(train, cache(rules.head_child)), task)

"""The `hmm` parser. Tags and lemmas that are learnt at once."""

from collections.abc import Iterable
from functools import partial

from treewright import Parser, ParserInfo, ParserSetup, TrainedModel, TrainingTask, hookimpl

from .built_in import trained_model


@hookimpl
def treewright_parsers() -> Iterable[ParserInfo]:
    yield ParserInfo(
        name="hmm",
        title="HMM tagger (tags and lemmas only)",
        factory=f"{__name__}:load",
        trainer=f"{__name__}:train",
        abilities=("learn",),
    )


def load(setup: ParserSetup) -> Parser:
    from treewright_parsers.online.tagging import HmmParser
    from treewright_parsers.settings import check_names

    check_names(setup.settings)
    return HmmParser.load(setup.files)


def train(task: TrainingTask) -> TrainedModel:
    from treewright_parsers.online.tagging import HmmParser
    from treewright_parsers.online.trainer import train

    return trained_model(partial(train, HmmParser), task)

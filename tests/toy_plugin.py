"""A parser plugin whose behaviour a test chooses."""

import os
import sys
import time
from pathlib import Path

from treewright import ParserInfo, Proposal, TrainedModel, TrainingProgress, hookimpl
from treewright.assist.registry import Registry

given = []


FAILURES = {"raises": lambda: 1 / 0, "rubbish": lambda: "rubbish", "crashes": lambda: os._exit(3)}


def signal(name):
    """A file by which a test and a parser in another process talk."""
    return Path(os.environ["TREEWRIGHT_HOME"], name)


def chain(one):
    """Each word hangs on the one before, whatever people have said."""
    count = len(one.words)
    columns = {
        name: [value] * count
        for name, value in (("upos", "X"), ("xpos", "x"), ("feats", "Foreign=Yes"), ("lemma", "l"))
    }
    return Proposal(head=list(range(count)), deprel=["root"] + ["dep"] * (count - 1), **columns)


class Toy:
    answer = staticmethod(chain)

    def __init__(self, setup):
        pass

    def parse(self, sentences):
        given.extend(sentences)
        signal("asked").touch()
        while signal("hold").exists():
            time.sleep(0.01)
        if signal("fail").exists():
            return [FAILURES[signal("fail").read_text()]() for _ in sentences]
        return [Toy.answer(one) for one in sentences]


def train(task):
    given.extend(task.sentences)
    task.report(TrainingProgress("counting", 0.5, 42.0))
    return TrainedModel({"count.txt": str(len(task.sentences)).encode()}, {"LAS": 42.0}, 1)


@hookimpl
def treewright_parsers():
    return [
        ParserInfo("toy", "Toy", "toy_plugin:Toy"),
        ParserInfo("learner", "Learner", "toy_plugin:Toy", "toy_plugin:train"),
    ]


def registry():
    given.clear()
    found = Registry()
    found.add("toy", lambda: sys.modules[__name__])
    return found

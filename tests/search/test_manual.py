import re
import shlex
from pathlib import Path

import treewright
from support import case, copy_of
from treewright.cli.app import run
from treewright_resources import FOLDER

DOCS = Path(__file__).parent.parent.parent / "docs"


def test_the_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus").mkdir()
    copy_of(copy_of(FOLDER / "sample.conllu", tmp_path, "corpus.conllu"), tmp_path / "corpus")
    copy_of(case("br_traces"), tmp_path, "trees.mrg")
    text = (DOCS / "search.md").read_text("utf-8") + (DOCS / "rewrite.md").read_text("utf-8")
    for example in re.findall(r"(?s)```python\n(.*?)```", text):
        exec(example, {})
    commands = re.findall(r"(?m)^treewright ((?:search|rewrite) .*)", text)
    assert [run(shlex.split(command, comments=True)) for command in commands] == [0] * 6
    assert len(treewright.read("rewritten.conllu")) == len(treewright.read("corpus.conllu"))

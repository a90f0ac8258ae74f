"""`evaluate` against the official UD scorer, and how the full agreement report grows with the data.

Each is a whole command in a new process. The second file is EWT train with a tenth of its words re-attached or
relabelled, and some words merged, so that the words must really be aligned.
"""

import compileall
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import treewright
from common import english
from treewright import edits

RUNS = 3
OFFICIAL = """
import sys
from udtools import udeval
print(round(100 * udeval.evaluate(*map(udeval.load_conllu_file, sys.argv[1:]))["LAS"].f1, 2))
"""


def disagreeing(sentence: treewright.Sentence, rng: random.Random) -> treewright.Sentence:
    for word in rng.sample(sentence.words, len(sentence.words) // 10):
        with suppress(treewright.EditError):
            sentence = edits.attach(sentence, word.id, rng.choice(sentence.words).id)
        sentence = edits.set_cell(sentence, word.id, "upos", "X")
    with suppress(treewright.EditError):
        sentence = edits.merge_words(sentence, "1", "2") if rng.random() < 0.02 else sentence
    return edits.accept(sentence)


def timed(*commands: list[object]) -> list[tuple[float, str]]:
    """The median time of each command, taking turns, and its output."""
    times, outputs = [[] for _ in commands], [""] * len(commands)
    for _ in range(RUNS):
        for number, command in enumerate(commands):
            started = time.perf_counter()
            outputs[number] = subprocess.check_output([sys.executable, *map(str, command)], text=True)
            times[number].append(time.perf_counter() - started)
    return list(zip(map(statistics.median, times), outputs, strict=True))


def compare(folder: Path) -> None:
    compileall.compile_dir(Path(treewright.__file__).parent, quiet=1)
    rng, gold = random.Random(0), list(treewright.read_conllu(english()))
    sides = {"a": gold, "b": [disagreeing(sentence, rng) for sentence in gold]}
    for name, sentences in sides.items():
        treewright.write(sentences, folder / f"{name}.conllu")
        treewright.write(sentences[::10], folder / f"{name}-tenth.conllu")
    whole, tenth = ([folder / f"{name}{size}.conllu" for name in sides] for size in ("", "-tenth"))

    ours, official = timed(["-m", "treewright", "evaluate", *whole, "--json"], ["-c", OFFICIAL, *whole])
    assert json.loads(ours[1])["scores"]["LAS"] == float(official[1])
    print(
        f"evaluate {ours[0]:.2f} s, official {official[0]:.2f} s: {official[0] / ours[0]:.2f} times as fast (target 2)"
    )
    small, large = timed(
        *(["-m", "treewright", "agree", *files, "--html", folder / "r.html"] for files in (tenth, whole))
    )
    print(
        f"full report {small[0]:.2f} s, on ten times the data "
        f"{large[0]:.2f} s: {large[0] / small[0]:.1f} times (target 12)"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(scratch))

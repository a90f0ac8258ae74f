"""Simulated correction time against ConlluEditor's, and how long the window takes to follow a correction.

python benchmarks/correction/effort.py time [--split dev] [--sentences N]
python benchmarks/correction/effort.py delays
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from annotator import Annotator, Bill, bill_conllu_editor, wait_until
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import treewright
from common import bare, small_model, treebank
from treewright.gui.pacing import favour_the_window
from treewright.gui.window import MainWindow

TREEBANKS = ("en_ewt", "wo_wtb", "gl_treegal")


def open_window(name: str, sentences: list[treewright.Sentence], folder: Path, learns: bool) -> MainWindow:
    treewright.write(sentences, path := Path(tempfile.mkdtemp(dir=folder), f"{name}-ud-test.conllu"))
    window = MainWindow()
    window.preferences.learns = learns
    window.files.start([path])
    window.resize(1366, 740)
    window.show()
    window.activateWindow()
    favour_the_window(window.desk)
    wait_until(QApplication.focusWidget)
    return window


def close(window: MainWindow) -> None:
    window.desk.tab.is_placeholder = True
    window.close()


def simulate(name: str, gold: list[treewright.Sentence], folder: Path) -> tuple[Annotator, Bill]:
    window = open_window(name, list(map(bare, gold)), folder, learns=False)
    if name != "en_ewt":
        window.parsers.choose(treewright.ParserChoice(None, str(small_model(name))))
    window.commands.run("pre-annotate")
    wait_until(lambda: not window.jobs.shown)
    annotator, peer = Annotator(window), Bill()
    for parsed, right in zip(list(window.desk.tab.treebank), gold, strict=True):
        bill_conllu_editor(peer, parsed, right)
        annotator.finish(right)
    close(window)
    return annotator, peer


def report_time(split: str, most: int | None, names: list[str], folder: Path) -> None:
    for name in names:
        gold = treebank(name, split)[:most]
        annotator, peer = simulate(name, gold, folder)
        ours, words = annotator.bill, sum(len(one.words) for one in gold)
        print(f"{name}: {len(gold):,} sentences, {words:,} words")
        for title, bill in (("Treewright", ours), ("ConlluEditor", peer)):
            seconds = f"{bill.gestures / len(gold):.2f} s a sentence, {bill.with_thought / len(gold):.2f} with thought"
            print(f"  {title}: {seconds}; {dict(+bill.counts)}")
        print(
            f"  ratio {ours.gestures / peer.gestures:.2f} (target 0.5), with thought "
            f"{ours.with_thought / peer.with_thought:.2f} (target 0.7); "
            f"{1 - ours.counts['heads'] / peer.counts['heads']:.1%} of the heads saved (target 20% on EWT)",
            flush=True,
        )


def _summary(seconds: list[float]) -> str:
    high = statistics.quantiles(seconds, n=20)[-1]
    return f"median {1000 * statistics.median(seconds):.0f} ms, 95th percentile {1000 * high:.0f} ms, of {len(seconds)}"


def report_delays(folder: Path) -> None:
    long = [one for one in treebank("en_ewt", "test") if 28 <= len(one.words) <= 32]
    delays = [seconds for _, seconds in simulate("en_ewt", long, folder)[0].delays]
    print(f"Correction to re-parsed canvas, 28 to 32 words: {_summary(delays)} (target 50)")

    trees = treebank("wo_wtb", "train")
    window = open_window("wo_wtb", trees[:500] + list(map(bare, trees[500:541])), folder, learns=False)
    window.desk.go(500)
    window.parsers.list_offers()
    window.learning.begin()
    annotator, delays, ticks = Annotator(window), [], list[float]()
    wait_until(lambda: window.desk.sentence.has_suggestions)
    clock = QTimer(interval=1, timeout=lambda: ticks.append(time.perf_counter()))
    gaps = []
    for right in trees[500:540]:
        annotator.finish(right)
        ticks[:] = [time.perf_counter()]
        clock.start()
        wait_until(lambda: window.desk.sentence.has_suggestions)
        annotator.canvas.viewport().repaint()
        delays.append(time.perf_counter() - annotator.pressed_at)
        clock.stop()
        gaps += [b - a for a, b in pairwise(ticks)]
    print(
        f"Accepting to a suggestion that has learnt from it, after 500 sentences: {_summary(delays)} (target 200)"
    )
    print(f"The longest that the window did not answer meanwhile: {1000 * max(gaps):.0f} ms")
    close(window)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("what", choices=["time", "delays"])
    options.add_argument("--split", default="test")
    options.add_argument("--sentences", type=int)
    options.add_argument("--treebanks", nargs="+", default=TREEBANKS)
    given, application = options.parse_args(), QApplication([])
    with tempfile.TemporaryDirectory() as home:
        os.environ["TREEWRIGHT_HOME"] = home
        if given.what == "time":
            report_time(given.split, given.sentences, given.treebanks, Path(home))
        else:
            report_delays(Path(home))

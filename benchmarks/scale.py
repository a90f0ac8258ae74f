"""Every corpus-wide feature through the command line, the API and the window, at three sizes.

python benchmarks/scale.py [command|api|window...] [WORDS...]

The words are French Sequoia's, repeated with new ids where there are too few. For the window it gives the time until
the result is there, and the longest that the window did not answer meanwhile.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import treewright
from common import data_folder, repeated_to

sys.path.append(str(Path(__file__).parent.parent / "tests"))
os.environ["QT_QPA_PLATFORM"] = "offscreen"

OURS, THEIRS = Path("fr_ours-ud-train.conllu"), Path("theirs.conllu")
QUERY = "pattern { V [upos=VERB]; V -[obj]-> N; N -[det]-> D }"
RULE = "pattern { e: V -[obl:arg]-> X } commands { e.label = obl }"
COMMANDS = {
    "export": ["convert", OURS, "-o", "out.conllu", "--clean"],
    "validate": ["validate", OURS, "--lang", "fr"],
    "search": ["search", QUERY, OURS, "--count"],
    "rewrite": ["rewrite", RULE, OURS, "-o", "out.conllu"],
    "statistics": ["stats", OURS],
    "triples": ["triples", OURS],
    "figure": ["render", OURS, "-o", "out.svg"],
    "evaluate": ["evaluate", OURS, THEIRS],
    "agree": ["agree", OURS, THEIRS, "--html", "out.html"],
    "adjudicate": ["gather", OURS, THEIRS, "-o", "gathered.conllu"],
    "audit": ["audit", OURS],
    "parse": ["parse", OURS, "-o", "out.conllu", "--overwrite"],
}
Steps = Iterator[tuple[str, Callable[[], object]]]


def command_steps() -> Steps:
    for name, words in COMMANDS.items():

        def run(words: list = words) -> None:
            done = subprocess.run([sys.executable, "-m", "treewright", *words], capture_output=True)
            assert done.returncode in (0, 1), done.stderr

        yield name, run


def api_steps() -> Steps:
    def both() -> list[treewright.Annotation]:
        return [treewright.read_annotation(path) for path in (OURS, THEIRS)]

    def parse() -> None:
        treewright.Annotator().annotate(read(), treewright.FillRules(overwrite=True))

    read = partial(treewright.read, OURS)
    yield "open", read
    yield "export", lambda: treewright.export(read(), "out.conllu")
    yield "validate", lambda: treewright.validate([OURS], "fr")
    yield "search", lambda: treewright.compile_query(QUERY).find(treewright.Index(read()))
    yield (
        "rewrite",
        lambda: treewright.write(treewright.compile_rewrite(RULE).preview(read()).rewritten(), "out"),
    )
    yield "statistics", lambda: treewright.statistics(read())
    yield "figure", lambda: treewright.render(read(), "out.svg", "1")
    yield "evaluate", lambda: treewright.evaluate(*both()).scores
    yield "agree", lambda: treewright.write_report(treewright.agree(both()), Path("out.html"))
    yield "audit", lambda: treewright.audit(read())
    yield "parse", parse


def window_steps() -> Steps:
    from PySide6.QtCore import QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication, QDialog

    from driver import Driver, Waiter
    from treewright.gui.pacing import favour_the_window
    from treewright.gui.window import MainWindow

    _application = QApplication.instance() or QApplication([])
    window, ticks = MainWindow(), list[float]()
    user, clock = (
        Driver(window, Waiter()),
        QTimer(interval=1, timeout=lambda: ticks.append(time.perf_counter())),
    )

    def watched(*gestures: Callable[[], object]) -> str:
        ticks[:] = [time.perf_counter()]
        for gesture in gestures:
            gesture()
            user.settle()
            user.until(lambda: not window.jobs.shown, 1800)
            user.settle()
        ticks.append(time.perf_counter())
        assert "⚠" not in window.banner.text, window.banner.text
        for dialog in window.findChildren(QDialog):
            dialog.reject()
        window.activateWindow()
        window.view.setFocus()
        return f" ({max(b - a for a, b in pairwise(ticks)):.2f})"

    def command(name: str, *answers: object) -> Callable[[], object]:
        def run() -> None:
            pending = user.answering(*answers) if answers else []
            user.command(name)
            user.until(lambda: not pending, 1800)
            QTest.qWait(20)

        return run

    def rewrite() -> None:
        user.press("Ctrl+H")
        QApplication.clipboard().setText(RULE)
        user.press("Ctrl+V", "Return")

    window.resize(1366, 740)
    window.show()
    favour_the_window(window.desk)
    clock.start()
    is_checked: list[object] = []
    for name, gestures in {
        "open": [lambda: window.files.open([OURS.resolve()])],
        "validate": [
            lambda: window.checking.when_checked(is_checked.append),
            lambda: user.until(lambda: is_checked, 1800),
        ],
        "search": [lambda: user.enter("Ctrl+F", QUERY)],
        "lexicon": [command("search: lexicon")],
        "statistics": [command("corpus: statistics")],
        "triples": [command("corpus: triples")],
        "figure": [command("copy as picture")],
        "rewrite": [rewrite, lambda: user.push("Apply")],
        "save": [lambda: user.press("Ctrl+S")],
        "undo": [lambda: user.press("Ctrl+Z")],
        "save again": [lambda: user.press("Ctrl+S")],
        "export": [command("file: export", "Export All", Path("exported.conllu").resolve())],
        "evaluate": [command("score against", THEIRS.resolve())],
        "agree": [command("compare with", THEIRS.resolve())],
        "audit": [command("audit")],
        "adjudicate": [command("adjudicate with", THEIRS.resolve())],
    }.items():
        yield name, partial(watched, *gestures)
    for tab in window.desk.tabs:
        tab.is_placeholder = True
    window.close()


def measure(way: str, words: int) -> None:
    content = repeated_to(sorted(data_folder().glob("ud/fr_sequoia/*.conllu")), words)
    OURS.write_bytes(content.replace(b"\troot\t", b"\tdep\t", 1))
    THEIRS.write_bytes(re.sub(rb"\tobl:mod\t", b"\tnmod\t", content))
    print(f"{way}, {words:,} words:", end="")
    for name, step in {"command": command_steps, "api": api_steps, "window": window_steps}[way]():
        started = time.perf_counter()
        remark = step()
        print(
            f" {name} {time.perf_counter() - started:.2f}{remark if way == 'window' else ''};",
            end="",
            flush=True,
        )
    print()


if __name__ == "__main__":
    sizes = [int(word) for word in sys.argv[1:] if word.isdecimal()] or [1_000, 100_000, 1_000_000]
    os.environ["TREEWRIGHT_DATA"] = str(data_folder().resolve())
    for way in [word for word in sys.argv[1:] if word.isalpha()] or ["command", "api", "window"]:
        for words in sizes:
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                os.environ["TREEWRIGHT_HOME"] = folder
                measure(way, words)

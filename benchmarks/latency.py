"""From key press to repainted canvas, on 40-word sentences, while the English model pre-annotates.

A key falls due every 40 ms. Its time runs from that moment, so waiting for the event loop counts, to the end
of the paint that shows its effect. The keys move, re-attach by hint, relabel, undo and change the sentence.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import treewright
from common import english

KEYS = ["Right", "Right", "H", "K", "R", "O", "Return", "Right", "0", "Ctrl+Z", "Left", "PgDown"]
PRESSES, INTERVAL = int(os.environ.get("PRESSES", "480")), 0.04
SHOWN = PRESSES // len(KEYS) + 1


def write_file(path: Path, times: int, unparsed: int) -> None:
    """Sentences of 40 words for the keys, then ones for the parser, then `times` copies of EWT train."""
    corpus = treewright.read_conllu(english()).loaded()
    shown = [one for one in corpus if len(one.words) == 40][:SHOWN]
    bare = [
        treewright.Sentence((), tuple(treewright.Word(w.id, w.form) for w in one.words)) for one in corpus
    ]
    start = treewright.write_conllu(treewright.Treebank(shown + (bare * 5)[:unparsed]))
    path.write_bytes(start + english(times))


def measure(path: Path) -> None:
    from PySide6.QtCore import QEvent, QEventLoop, QTimer
    from PySide6.QtGui import QKeySequence
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from treewright.gui.pacing import favour_the_window
    from treewright.gui.window import MainWindow
    from treewright.workspace.document import edits_for

    application, window = QApplication([]), MainWindow()
    window.files.start([path])
    window.show()
    window.activateWindow()
    favour_the_window(window.desk)

    def wait(seconds: float) -> None:
        loop = QEventLoop()
        QTimer.singleShot(round(seconds * 1000), loop.quit)
        loop.exec()

    def pre_annotate() -> None:
        """Whenever the parser is done, clear its work and start again, and wait until its answers are coming in."""
        if not window.jobs.running and not window.field.isVisible() and not window.view.pick:
            window.desk.document.suggest(
                edits_for(window.desk.tab.treebank, treewright.edits.clear_suggestions)
            )
            window.desk.tab.overview.advance(1)
            window.commands.run("pre-annotate")
            while window.jobs.running[0].done < SHOWN:
                wait(0.01)

    times = []
    for key, _ in zip(cycle(KEYS), range(PRESSES), strict=False):
        pre_annotate()
        due = time.perf_counter() + INTERVAL
        wait(INTERVAL)
        combination = QKeySequence(key)[0]
        QTest.keyClick(application.focusWidget(), combination.key(), combination.keyboardModifiers())
        for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
            application.sendPostedEvents(None, kind)
        times += [1000 * (time.perf_counter() - due)] * bool(window.jobs.running)
    assert len(window.desk.document.history.undoable) > SHOWN and len(times) > PRESSES / 2
    print(statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times), flush=True)
    os._exit(0)


def compare() -> None:
    with tempfile.TemporaryDirectory() as folder:
        worst = []
        for name, times, unparsed in (("small file", 0, 1000), ("million words", 4, 12544)):
            write_file(path := Path(folder, f"en_{times}-ud-train.conllu"), times, unparsed)
            output = subprocess.check_output(
                [sys.executable, __file__, path], env=os.environ | {"TREEWRIGHT_HOME": folder}
            )
            median, high, longest = map(float, output.split())
            print(
                f"{name}: median {median:.1f} ms, 95th percentile {high:.1f} ms (target 16.7), longest {longest:.0f} ms"
            )
            worst.append(high)
    print(f"The large file's 95th percentile is {worst[1] / worst[0]:.2f} of the small one's (target 1.5)")


if __name__ == "__main__":
    measure(Path(sys.argv[1])) if sys.argv[1:] else compare()

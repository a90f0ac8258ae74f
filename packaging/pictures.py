"""Follows the tutorial in the window, and writes its pictures: `.venv/bin/python packaging/pictures.py`."""

import os
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
os.environ["QT_QPA_PLATFORM"] = "offscreen"

from PySide6.QtTest import QTest  # noqa: E402
from PySide6.QtWidgets import QApplication, QDialog, QWidget  # noqa: E402

import treewright  # noqa: E402
from driver import Driver, Waiter  # noqa: E402
from treewright.gui.commands.agreement import compare_paths  # noqa: E402
from treewright.gui.window import MainWindow  # noqa: E402


def shoot(user: Driver, name: str, widget: QWidget | None = None) -> None:
    rested = time.monotonic() + 2
    user.until(lambda: time.monotonic() > rested and not user.window.jobs.running)
    user.desk.say("")
    (widget or user.window).grab().save(str(ROOT / "docs" / "pictures" / f"{name}.png"))


def follow_tutorial(folder: Path) -> None:
    window = MainWindow()
    window.files.start([])
    window.resize(1280, 720)
    window.show()
    QTest.qWaitForWindowActive(window)
    user = Driver(window, Waiter())
    window.banner.dismiss("sample")
    user.press("Ctrl+R")
    user.finish_jobs(120)
    user.press(*["PgDown"] * 4)
    user.until(lambda: window.partner.doubtful)
    user.press("Tab")
    shoot(user, "window")
    user.press("1", "Return", "PgUp", "PgUp", "PgUp", "End", "Left", "H")
    shoot(user, "head")
    user.press("Esc")
    user.enter("Ctrl+F", "pattern { V -[obl]-> N }")
    shoot(user, "search")

    document = user.desk.document
    document.replace(
        "Accept", 0, len(document.treebank), list(map(treewright.edits.accept, document.treebank))
    )
    document.save_as(folder / "mine.conllu")
    document.replace("Set Head", 2, 1, [treewright.edits.attach(document.treebank[2], "8", "4")])
    document.save_as(folder / "theirs.conllu")
    compare_paths(window, [folder / "mine.conllu"], with_own=True)
    user.until(lambda: window.findChild(QDialog))
    shoot(user, "agreement", window.findChild(QDialog))
    window.close()


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as home:
        os.environ["TREEWRIGHT_HOME"] = home
        follow_tutorial(Path(home))

"""From starting the process to the first paint: the editor with its sample, against an empty PySide6 window.

Both are timed in turn on the same display, or without one, on an Xvfb of the script's own.
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNS = int(os.environ.get("RUNS", "21"))
LEAVE = "os.write(1, b'painted'), os._exit(0)"
SHOW = """
application = QApplication([])
window = Window()
window.resize(application.primaryScreen().availableSize())
window.show()
application.exec()
"""
BARE = f"""
import os
from PySide6.QtWidgets import QApplication, QMainWindow

class Window(QMainWindow):
    def paintEvent(self, event):
        {LEAVE}
{SHOW}"""
#: The least that shows a tree: our reader of one sentence, our layout and our painter, in a bare window.
FLOOR = f"""
import gc, os
gc.disable()
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QMainWindow
from treewright.drawing.dependencies import draw_dependencies
from treewright.formats.conllu_lines import read_sentence
from treewright.gui.canvas.painting import measure, paint_figure
from treewright.gui.theme import LIGHT
from treewright_resources import FOLDER

class Window(QMainWindow):
    def paintEvent(self, event):
        sentence = read_sentence((FOLDER / "sample.conllu").read_text("utf-8").partition("\\n\\n")[0])
        paint_figure(QPainter(self), draw_dependencies(sentence, measure), LIGHT)
        {LEAVE}
{SHOW}"""
EDITOR = f"""
import os
from treewright.cli import main
from treewright.gui import launch

def check_qt_and_watch(check_qt=launch.check_qt):
    check_qt()
    from treewright.gui.canvas.canvas import Canvas

    def paint_and_leave(canvas, event, paint=Canvas.paintEvent):
        paint(canvas, event)
        assert canvas.figure.boxes
        {LEAVE}

    Canvas.paintEvent = paint_and_leave

launch.check_qt = check_qt_and_watch
main()
"""


def seconds_to_paint(program: str, environment: dict[str, str]) -> float:
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, env=environment) as child:
        assert child.stdout.read(7) == b"painted"
        return time.perf_counter() - started


def compare() -> None:
    # As installing does.
    compileall.compile_dir(ROOT / "editor", quiet=1)
    with ExitStack() as stack:
        environment = dict(os.environ)
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & environment.keys():
            sys.path.insert(0, str(ROOT / "tests"))
            from screen import virtual_screen

            environment = stack.enter_context(virtual_screen()).environment
        environment["TREEWRIGHT_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        runs = [
            [seconds_to_paint(side, environment) for side in (EDITOR, FLOOR, BARE)] for _ in range(RUNS + 1)
        ]
    ours, floor, bare = (statistics.median(side) for side in zip(*runs[1:], strict=True))
    print(
        f"Treewright {ours * 1000:.0f} ms, a bare window {bare * 1000:.0f} ms: {ours / bare:.2f} (target 2)"
    )
    print(f"A bare window that paints one tree {floor * 1000:.0f} ms: {floor / bare:.2f}")


if __name__ == "__main__":
    compare()

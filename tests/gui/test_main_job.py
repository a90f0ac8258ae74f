"""The main job in a real window on an X server, by real key and mouse events."""

import shutil
import subprocess
import sys

import pytest

import treewright
from screen import virtual_screen
from support import CASES, official_errors, run
from treewright.gui.window import MainWindow

TEXT = "Rangers watched the otters from the old pier. They didn't stay long.\n"


@pytest.fixture
def screen():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    with virtual_screen(PYTHONPATH=str(CASES.parents[1])) as screen:
        yield screen


def test_open_pre_annotate_correct_save_export_and_agree(screen, tmp_path, home):
    (source := tmp_path / "notes.txt").write_text(TEXT)
    saved, second, exported = (tmp_path / f"{name}.conllu" for name in ("saved", "second", "exported"))
    editor = subprocess.Popen(
        [sys.executable, __file__, source],
        env=screen.environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )

    def ask(expression):
        """Look into the window, without touching it."""
        print(expression, file=editor.stdin, flush=True)
        return editor.stdout.readline().strip()

    try:
        screen.focus("^notes.conllu — Treewright$")
        screen.keys("ctrl+r")
        screen.until(lambda: ask("all(s.has_suggestions for s in window.desk.tab.treebank)") == "True")
        screen.keys("Return", "Return", "Prior", "ctrl+shift+s")
        screen.save_in_dialog("Save As", second)

        # Drag "the" onto "pier", then give "Rangers" another relation and another tag.
        start, end = (ask(f"place_of('{node}')").split() for node in "38")
        screen.do(
            "mousemove",
            *start,
            "mousedown",
            1,
            "mousemove_relative",
            30,
            0,
            "sleep",
            0.1,
            "mousemove",
            *end,
            "sleep",
            0.1,
            "mouseup",
            1,
        )
        screen.keys("Home", "r")
        screen.enter("voc")
        screen.keys("p")
        screen.enter("SYM")
        screen.keys("ctrl+shift+s")
        screen.save_in_dialog("Save As", saved)
        screen.keys("ctrl+e")
        screen.save_in_dialog("Export", exported)

        screen.keys("ctrl+k")
        screen.enter("compare with")
        screen.focus("annotators")
        screen.enter(second)
        report = screen.until(lambda: ask("report()"))
    finally:
        editor.kill()
        editor.communicate()

    assert not (home / "errors.log").exists()
    assert official_errors(exported.read_text(encoding="utf-8"), level=2) == []
    assert "Suggested" not in exported.read_text(encoding="utf-8")
    first = treewright.read(exported)[0]
    assert (first.words[0].deprel, first.words[0].upos, first.heads[2]) == ("vocative", "SYM", 8)
    words = sum(len(one.words) for one in treewright.read(exported))
    for name, wrong in (("UAS", 1), ("LAS", 2)):
        assert f"{name} {100 * (words - wrong) / words:.2f}" in report
        assert f"{100 * (words - wrong) / words:.2f}" in run("agree", saved, second).stdout


def run_editor_and_answer_questions():
    """Start as the command does, with a line of standard input evaluated whenever one comes."""
    from PySide6.QtCore import QSocketNotifier
    from PySide6.QtWidgets import QTextBrowser

    from treewright.cli import main

    def show(window):
        def place_of(node):
            point = window.view.mapToGlobal(window.view.place_of(node, "form").center())
            return f"{point.x()} {point.y()}"

        def report():
            texts = (
                " ".join(panel.toPlainText().split())
                for panel in window.findChildren(QTextBrowser)
                if panel.isVisible()
            )
            return " ".join(text for text in texts if "LAS" in text)

        names = {"window": window, "place_of": place_of, "report": report}
        notifier = QSocketNotifier(sys.stdin.fileno(), QSocketNotifier.Type.Read, window)
        notifier.activated.connect(lambda: print(eval(input(), names), flush=True))
        window.setVisible(True)

    MainWindow.show = show
    main()


if __name__ == "__main__":
    run_editor_and_answer_questions()

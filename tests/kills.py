"""Kill the editor at random moments of editing and saving, and check that nothing was lost.

python tests/kills.py 200
"""

import hashlib
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import treewright
from support import case, random_edit
from treewright.workspace.opening import open_document


def digest(content):
    return hashlib.sha256(content).hexdigest()


def state_of(document):
    return digest(treewright.write_conllu(document.treebank))


def edit_for_ever(path, seed):
    """The real window, which says what it is about to do and what it has shown."""
    from PySide6.QtWidgets import QApplication

    from treewright.gui.window import MainWindow

    application, rng = QApplication(["treewright", "-platform", "offscreen"]), random.Random(seed)
    window = MainWindow()
    window.files.start([path])
    window.show()
    document = window.desk.document
    while True:
        application.processEvents()
        print("shown", state_of(document), flush=True)
        step = rng.choice(["edit"] * 5 + ["undo", "redo", "save", "save"])
        print(step, state_of(document), flush=True)
        if step == "edit":
            window.desk.go(rng.randrange(len(document.treebank)))
            random_edit(document, rng, window.desk.tab.index)
        else:
            window.commands.run(step)


def kill_once(path, seed):
    """Returns the step that the kill interrupted."""
    intact = digest(path.read_bytes())
    child = subprocess.Popen([sys.executable, __file__, path, str(seed)], stdout=subprocess.PIPE, text=True)
    with child:
        output = child.stdout.readline()
        time.sleep(random.Random(seed).uniform(0, 0.3))
        child.kill()
        output += child.stdout.read()
    assert child.returncode == -9, "the editor died by itself"
    lines = [line.split() for line in output[: output.rindex("\n")].split("\n")]
    step, shown = lines[-1]
    saved = [intact, *(state for name, state in lines if name == "save")]
    assert digest(path.read_bytes()) in saved[-2 if step == "save" else -1 :], "the file is damaged"

    document = open_document(path)
    if changes := document.outside_changes():
        document.take_in(changes)
    if state_of(document) != shown:
        # The interrupted step may have been journalled, though not yet shown.
        assert step in ("edit", "undo", "redo"), "an edit was lost"
        if document.was_recovered:
            document.redo() if step == "undo" else document.undo()
            assert state_of(document) == shown, "an edit was lost"
    # The next editor recovers it again, and goes on.
    document.journal.release()
    return step


def kill_many(folder, count):
    path = folder / "work.conllu"
    steps = []
    for seed in range(count):
        if seed % 10 == 0:
            open_document(path).close() if path.exists() else None
            path.write_bytes(
                b"".join(case(name).read_bytes() for name in ("plain", "mwt", "edit_split_token")) * 100
            )
        steps.append(kill_once(path, seed))
    return steps


if __name__ == "__main__":
    if len(sys.argv) == 3:
        edit_for_ever(Path(sys.argv[1]), int(sys.argv[2]))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TREEWRIGHT_HOME"] = scratch
        steps = kill_many(Path(scratch), int(sys.argv[1]))
    print(f"{len(steps)} kills lost nothing:", {step: steps.count(step) for step in sorted(set(steps))})

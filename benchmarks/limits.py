"""Files of extreme shapes, through every command and the window, under a cap on memory and time.

python benchmarks/limits.py [SHAPE...]

Each run must end in a result or a message. It prints the slowest and largest run of each shape, and every failure.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

MOST_SECONDS, MOST_BYTES = 60, 4 << 30
WORDS = 20_000


def tree(heads: Iterable[int]) -> str:
    rows = [
        f"{n}\tw{n % 50}\tw\tNOUN\tNN\t_\t{head}\t{'nmod' if head else 'root'}\t_\t_\n"
        for n, head in enumerate(heads, 1)
    ]
    return f"# sent_id = 1\n{''.join(rows)}\n"


SHAPES: dict[str, Callable[[], str]] = {
    "chain-490.conllu": lambda: tree(range(490)),
    "chain-990.conllu": lambda: tree(range(990)),
    "crossing-990.conllu": lambda: tree([0, *(max(1, n - 495) for n in range(2, 991))]),
    "cycle-9900.conllu": lambda: tree([*range(2, 9901), 1]),
    "no-columns-9900.conllu": lambda: "not a row\n" * 9900,
    "chain.conllu": lambda: tree(range(WORDS)),
    "star.conllu": lambda: tree([0] + [1] * WORDS),
    "cycle.conllu": lambda: tree([*range(2, WORDS + 1), 1]),
    "long-word.conllu": lambda: tree([0]).replace("w1", "a" * 2_000_000),
    "features.conllu": lambda: tree([0]).replace("NN\t_", "NN\t" + "|".join(f"F{n}=V" for n in range(WORDS))),
    "comments.conllu": lambda: "# a remark\n" * 200_000 + tree([0]),
    "blank-lines.conllu": lambda: tree([0]) + "\n" * 100_000 + tree([0]),
    "no-columns.conllu": lambda: "not a row\n" * 200_000,
    "deep-190.mrg": lambda: "(NP (NN w) " * 190 + ")" * 190,
    "deep.mrg": lambda: "(NP " * WORDS + "(NN w)" + ")" * WORDS,
    "flat.mrg": lambda: f"(NP {'(NN w) ' * WORDS})",
    "unclosed.mrg": lambda: "(" * 1_000_000,
    "deep-990.amr": lambda: "# ::snt a\n" + "".join(f"(v{n} / c :mod " for n in range(990)) + "1" + ")" * 990,
    "deep.amr": lambda: "# ::snt a\n" + "".join(f"(v{n} / c :mod " for n in range(WORDS)) + "1" + ")" * WORDS,
    "deep.xml": lambda: f"<corpus>{'<a>' * 200_000}{'</a>' * 200_000}</corpus>",
    "deep.flextext": lambda: f"<document>{'<phrase>' * WORDS}{'</phrase>' * WORDS}</document>",
    "no-stops.txt": lambda: "and so on " * WORDS,
    "no-spaces.txt": lambda: "a" * 2_000_000,
    "only-stops.txt": lambda: ".?!" * WORDS,
    "one-sentence.iob2": lambda: "Lin B-PER\nswims O\n" * (WORDS // 2),
    "too-large.conllu": lambda: "",
}
COMMANDS = [
    "convert FILE -o out.conllu --clean",
    "convert FILE -o out.mrg",
    "convert FILE -o out.xml",
    "validate FILE --lang en",
    "search pattern{X->Y;Y->Z} FILE --count",
    "search NP<<NN FILE --count",
    "rewrite pattern{X[upos=NOUN]}commands{X.upos=X} FILE -o out",
    "stats FILE",
    "triples FILE",
    "render FILE -o out.svg",
    "render FILE -o out.tex",
    "release FILE -o release --lang en --dry-run",
    "evaluate FILE FILE",
    "agree FILE FILE --html out.html",
    "diff FILE FILE",
    "parse FILE -o out.conllu --overwrite",
    "parse FILE -o out.conllu --overwrite --parser span",
    "parse FILE -o out.conllu --overwrite --parser entities",
    "train FILE -o model --parser perceptron",
    "window FILE",
]


def use_window(path: str) -> None:
    """Open the file, and in each view move, edit and undo."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from treewright.gui.window import MainWindow

    application, window = QApplication([]), MainWindow()
    window.files.start([Path(path)])
    window.show()
    while window.jobs.shown:
        QTest.qWait(20)
    for view in ("dependencies", "phrases", "entities", "roles", "amr", "table", "source"):
        for action in (view, "last-word", "detach", "undo"):
            window.commands.run(action)
            application.processEvents()
    for tab in window.desk.tabs:
        tab.is_placeholder = True
    window.close()


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def attempt(command: str, path: Path) -> tuple[float, float, str]:
    """Seconds, megabytes, and what went wrong if anything did."""
    words = [str(path) if word == "FILE" else word for word in command.split()]
    program = [__file__] if words[0] == "window" else ["-m", "treewright"]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
        options = {"cwd": folder, "env": os.environ | {"TREEWRIGHT_HOME": folder}, "preexec_fn": _cap}
        started = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *program, *words], stdout=subprocess.DEVNULL, stderr=errors, **options
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode, seconds = os.waitstatus_to_exitcode(status), time.perf_counter() - started
        errors.seek(0)
        said = errors.read()
    is_fine = child.returncode in (0, 1, 2) and "Traceback" not in said and "enough memory" not in said
    return seconds, usage.ru_maxrss / 1024, "" if is_fine else f"status {child.returncode}: {said[-400:]}"


def try_shapes(names: Iterable[str], folder: Path) -> None:
    for name in names:
        (path := folder / name).write_text(SHAPES[name]())
        if name == "too-large.conllu":
            os.truncate(path, 8 << 30)
        runs = {command: attempt(command, path) for command in COMMANDS}
        slowest, largest = (max(runs, key=lambda command, n=n: runs[command][n]) for n in (0, 1))
        print(f"{name}: {runs[slowest][0]:.1f} s ({slowest}); {runs[largest][1]:,.0f} MB ({largest})")
        for command, (seconds, _, failure) in runs.items():
            if failure or seconds > 10:
                print(f"  {command}: {seconds:.0f} s {failure}")
        sys.stdout.flush()


if __name__ == "__main__":
    if sys.argv[1:2] == ["window"]:
        use_window(sys.argv[2])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            try_shapes(sys.argv[1:] or SHAPES, Path(scratch))

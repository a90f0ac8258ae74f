"""What the parser benchmarks share: cutting data, timing a command, and the official scorer."""

import io
import resource
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from udtools import udeval


class Seconds(NamedTuple):
    wall: float
    cpu: float


def timed(command: Sequence[object]) -> Seconds:
    """Run a command to its end. Start-up counts."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    wall_before, cpu_before = time.perf_counter(), cpu()
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return Seconds(time.perf_counter() - wall_before, cpu() - cpu_before)


def first_sentences(treebank: Path, count: int) -> bytes:
    return b"".join(block + b"\n\n" for block in treebank.read_bytes().strip().split(b"\n\n")[:count])


def words_only(conllu: bytes) -> bytes:
    """The same sentences with every annotation blanked."""
    rows = [line.split(b"\t") for line in conllu.split(b"\n")]
    kept = [row for row in rows if len(row) != 10 or b"." not in row[0]]
    return b"\n".join(b"\t".join(row[:2] + [b"_"] * 8 if len(row) == 10 else row) for row in kept)


def raw_text(conllu: bytes) -> bytes:
    """The text, with a blank line where a paragraph or a document begins."""
    text = b""
    for line in conllu.split(b"\n"):
        if line.startswith((b"# newpar", b"# newdoc")):
            text = text.rstrip() + b"\n\n"
        elif line.startswith(b"# text = "):
            text += line.removeprefix(b"# text = ") + b" "
    return text.strip() + b"\n"


def official_scores(gold: bytes, system: bytes) -> dict[str, float]:
    gold_ud, system_ud = (udeval.load_conllu(io.StringIO(side.decode()), "", {}) for side in (gold, system))
    return {name: 100 * score.f1 for name, score in udeval.evaluate(gold_ud, system_ud).items()}

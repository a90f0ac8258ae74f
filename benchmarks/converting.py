"""`convert` against udapi's reading and writing, and each importer on `WORDS` words.

Each is a new process, timed from its start to its end. udapi only copies; `convert` also checks each sentence.
"""

import compileall
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import data_folder, english

RUNS = int(os.environ.get("RUNS", "5"))
WORDS = int(os.environ.get("WORDS", "100000"))
UDAPI = (
    "import sys; from udapi.core.document import Document; Document(sys.argv[1]).store_conllu(sys.argv[2])"
)


def seconds(*command: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *command], check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - started


def convert(source: Path, target: Path) -> float:
    return seconds("-m", "treewright", "convert", source, "-o", target)


def against_udapi(folder: Path) -> None:
    source, target = folder / "in.conllu", folder / "out.conllu"
    for name, content in [
        ("EWT train", english()),
        ("Sequoia train", (data_folder() / "ud/fr_sequoia/train.conllu").read_bytes()),
    ]:
        source.write_bytes(content)
        runs = [(seconds("-c", UDAPI, source, target), convert(source, target)) for _ in range(RUNS)]
        assert target.read_bytes() == content
        theirs, ours = map(statistics.median, zip(*runs, strict=True))
        print(
            f"{name}: Treewright {ours:.2f} s, udapi {theirs:.2f} s: {theirs / ours:.1f} times as fast",
            flush=True,
        )


def repeated(text: str, element: str, times: int) -> str:
    """With the content of each such element repeated, under new ids and, in ELAN, at later times."""

    def copy(content: str, number: int) -> str:
        content = re.sub(r'"(a|ts)(\d+)"', rf'"\1\2x{number}"', content)
        return re.sub(
            r'TIME_VALUE="(\d+)', lambda time: f'TIME_VALUE="{int(time[1]) + number * 10**6}', content
        )

    pattern = rf"(?s)(<({element})\b[^>]*(?<!/)>)(.*?)(</\2>)"
    return re.sub(pattern, lambda m: m[1] + "".join(copy(m[3], n) for n in range(times)) + m[4], text)


def importers(folder: Path) -> None:
    samples = [
        ("other-formats/elan-arta/mc_arta_alisiya.eaf", "TIER|TIME_ORDER", 295),
        ("other-formats/flextext/FullyAnalyzed.flextext", "paragraphs", 4),
        ("other-formats/agldt/tlg0013.tlg002.perseus-grc1.tb.xml", "body", 3968),
        ("brackets/pcc-tigerxml/maz-00001.xml", "body", 196),
    ]
    for name, element, words in samples:
        source, target = folder / Path(name).name, folder / f"{Path(name).stem}.conllu"
        text = (data_folder() / name).read_text(encoding="utf-8")
        source.write_text(repeated(text, element, max(WORDS // words, 1)), encoding="utf-8")
        print(
            f"{source.name}, {source.stat().st_size / 1e6:.0f} MB: {convert(source, target):.1f} s",
            flush=True,
        )
        source.unlink()
    print(f"Writing TIGER-XML: {convert(target, folder / 'out.xml'):.1f} s")


if __name__ == "__main__":
    # As installing does.
    compileall.compile_dir(Path(__file__).parent.parent / "editor", quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TREEWRIGHT_HOME"] = scratch
        (importers if sys.argv[1:] == ["importers"] else against_udapi)(Path(scratch))

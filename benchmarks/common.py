"""What the editor's benchmarks share."""

import os
import re
import sys
import tempfile
from itertools import count
from pathlib import Path

import treewright


def data_folder() -> Path:
    folder = Path(os.environ.get("TREEWRIGHT_DATA", ""))
    if not (folder / "ud").is_dir():
        sys.exit("Set TREEWRIGHT_DATA to the folder of treebanks that docs/development.md describes.")
    return folder


def english(times: int = 1) -> bytes:
    """EWT train, about 205,000 words, this many times over, with ids that stay unique."""
    content = (data_folder() / "ud/en_ewt/train.conllu").read_bytes()
    return b"".join(content.replace(b"# sent_id = ", b"# sent_id = %d-" % copy) for copy in range(times))


def repeated_to(files: list[Path], words: int) -> bytes:
    """CoNLL-U of about this many words. Where the files have too few, they come again with new ids."""
    blocks, files_again = [], ((copy, file) for copy in count() for file in files)
    while words > 0:
        copy, file = next(files_again)
        content = re.sub(
            rb"(?m)^# (?:sent_id|newdoc id|newpar id) = ", rb"\g<0>c%d-" % copy, file.read_bytes()
        )
        for block in content.strip().split(b"\n\n"):
            if words > 0:
                blocks.append(block + b"\n\n")
                words -= len(re.findall(rb"(?m)^[0-9]+\t", block))
    return b"".join(blocks)


def treebank(name: str, split: str) -> list[treewright.Sentence]:
    return list(treewright.read(data_folder() / "ud" / name / f"{split}.conllu"))


def bare(sentence: treewright.Sentence) -> treewright.Sentence:
    return treewright.Sentence(rows=tuple(treewright.Word(word.id, word.form) for word in sentence.words))


def small_model(name: str) -> Path:
    """`mst` from the first 500 sentences of a treebank. It is kept in the temporary folder for the next run."""
    folder = Path(tempfile.gettempdir(), f"treewright-{treewright.__version__}-{name}-500")
    if not folder.exists():
        treewright.train(treewright.TrainingRequest(treebank(name, "train")[:500], folder))
    return folder

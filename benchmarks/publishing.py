"""`stats` against the same counts made with udapi, and `stats`, `render` and `release` at three sizes.

Each is a whole command, timed from its start. The words are GUM's, repeated with new ids where there are too few.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

SIZES = (1_000, 100_000, 1_000_000)


def udapi_stats(path: str) -> None:
    from udapi.core.document import Document

    tallies = {name: Counter() for name in ("form", "lemma", "upos", "xpos", "deprel")}
    features, lengths, distances, crossing = Counter(), Counter(), Counter(), Counter()
    for tree in Document(path).trees:
        lengths[len(words := tree.descendants)] += 1
        for word in words:
            for name, tally in tallies.items():
                tally[getattr(word, name)] += 1
            features[str(word.feats)] += 1
            distances[abs(word.ord - word.parent.ord)] += not word.parent.is_root()
            crossing[word.deprel] += word.is_nonprojective()
    print(json.dumps({"upos": tallies["upos"], "non_projective_relations": +crossing}))


def timed(*arguments: object) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, check=True)
    return time.perf_counter() - started, done.stdout


def compare(commands: list[str]) -> None:
    from common import data_folder, repeated_to

    files = sorted(data_folder().glob("gum/dep/*/*.conllu"))
    with tempfile.TemporaryDirectory() as folder:
        for words in SIZES:
            (path := Path(folder, f"gum{words}.conllu")).write_bytes(repeated_to(files, words))
            print(f"{words:,} words", flush=True)
            if "stats" in commands:
                ours, counts = timed("-m", "treewright", "stats", path, "--json")
                theirs, expected = timed(__file__, "udapi", path)
                assert json.loads(expected).items() <= json.loads(counts).items()
                print(f"  stats {ours:.2f} s, udapi {theirs:.2f} s: {theirs / ours:.1f} times", flush=True)
            for kind, which in (("svg", "20"), ("png", "20"), ("pdf", "1-20"), ("tex", "1-20")) * (
                "render" in commands
            ):
                seconds, _ = timed(
                    "-m", "treewright", "render", path, "-o", f"{path}.{kind}", "--sentence", which
                )
                print(f"  render {which} as {kind} {seconds:.2f} s", flush=True)
            if "release" in commands:
                options = "-o", Path(folder, str(words)), "--lang", "en", "--level", 2
                seconds, _ = timed("-m", "treewright", "release", path, *options)
                print(f"  release {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    udapi_stats(sys.argv[2]) if sys.argv[1:2] == ["udapi"] else compare(
        sys.argv[1:] or ["stats", "render", "release"]
    )

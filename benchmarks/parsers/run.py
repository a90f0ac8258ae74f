"""The dependency parsers beside UDPipe 1 and spaCy, on one core. `docs/parsers.md` gives the results.

    python benchmarks/parsers/run.py UD_FOLDER [small] [encoder] [shipped] [speed] [--work FOLDER]

UD_FOLDER holds a folder for each treebank, with `train.conllu`, `dev.conllu` and `test.conllu` in it.
UDPipe's models and training times are kept in the work folder, and used again if that is named again.
"""

import argparse
import gc
import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")

import udpipe_peer
from measuring import Seconds, first_sentences, official_scores, raw_text, timed, words_only

import treewright

ENGLISH = "en_ewt"
TREEBANKS = [ENGLISH, "fr_sequoia", "ug_udt", "vi_vtb", "wo_wtb"]
ALL = 10**9
SPEED_ROUNDS = 5


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.work = options, options.work

    def gold(self, treebank: str) -> bytes:
        return (self.options.data / treebank / "test.conllu").read_bytes()

    def sample(self, treebank: str, size: int) -> Path:
        path = self.work / f"{treebank}-{size}.conllu"
        path.write_bytes(first_sentences(self.options.data / treebank / "train.conllu", size))
        return path

    def udpipe(self, sample: Path) -> tuple[udpipe_peer.Peer, Seconds]:
        model, record = sample.with_suffix(".udpipe"), sample.with_suffix(".seconds")
        if not record.exists():
            record.write_text(json.dumps(timed([sys.executable, udpipe_peer.__file__, sample, model])))
        return udpipe_peer.Peer(model), Seconds(*json.loads(record.read_text()))

    def command(self, *arguments: object) -> Seconds:
        return timed([sys.executable, "-m", "treewright", *arguments, "--threads", 1])

    def scores(self, treebank: str, *parser: object, from_text: bool = False) -> dict[str, float]:
        gold, output = self.gold(treebank), self.work / "output.conllu"
        source = self.work / ("input.txt" if from_text else "input.conllu")
        source.write_bytes(raw_text(gold) if from_text else words_only(gold))
        self.command("parse", source, "-o", output, *parser)
        return official_scores(gold, output.read_bytes())

    def trained(self, treebank: str, sample: Path, *options: object) -> tuple[dict[str, float], Seconds]:
        model = self.work / "model"
        seconds = self.command("train", sample, "-o", model, "--parser", "mst", *options)
        return self.scores(treebank, "--model", model), seconds

    def small(self) -> None:
        for size in self.options.sizes or (500, 100):
            heading(
                f"{size} sentences, `mst` / UDPipe", "LAS", "UPOS", "Lemmas", "Training, s", "of which CPU"
            )
            table = []
            for treebank in self.options.treebanks:
                sample, gold = self.sample(treebank, size), self.gold(treebank)
                peer, peer_seconds = self.udpipe(sample)
                sides = [
                    self.trained(treebank, sample),
                    (official_scores(gold, peer(words_only(gold))), peer_seconds),
                ]
                ours, theirs = (
                    [scores["LAS"], scores["UPOS"], scores["Lemmas"], *took] for scores, took in sides
                )
                table.append(list(zip(ours, theirs, strict=True)))
                row(treebank, *(f"{a:.1f} / {b:.1f}" for a, b in table[-1]))
            means = [map(statistics.mean, zip(*column, strict=True)) for column in zip(*table, strict=True)]
            row("mean", *(f"{a:.1f} / {b:.1f}" for a, b in means))

    def encoder(self) -> None:
        heading("EWT sentences, with XLM-R", "LAS", "UAS", "UPOS", "Training, s")
        for size in self.options.sizes or (100, 500, ALL):
            scores, seconds = self.trained(ENGLISH, self.sample(ENGLISH, size), "--encoder", "xlm-r")
            row("all" if size == ALL else size, scores["LAS"], scores["UAS"], scores["UPOS"], seconds.wall)

    def shipped(self) -> None:
        names = ["Words", "Sentences", "UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS"]
        heading("Shipped model", *names)
        for parser in ("mst", "transition"):
            for source in ("gold words", "raw text"):
                scores = self.scores(ENGLISH, "--parser", parser, from_text=source == "raw text")
                row(f"`{parser}`, {source}", *(f"{scores[name]:.2f}" for name in names))

    def speed(self) -> None:
        """Each round loads the parsers anew and warms them on other text, so no cache knows the test."""
        from spacy_peer import SpacyPeer

        gc.set_threshold(200_000, 50, 100)  # As the command line does; it serves the peers too.
        sample = self.sample(ENGLISH, 500)
        loaders: dict[str, Callable[[], Callable[[bytes], bytes]]] = {
            "`transition`": partial(ours, "transition"),
            "spaCy": partial(SpacyPeer, self.options.spacy),
            "`mst`": partial(ours, "mst"),
            "UDPipe": lambda: self.udpipe(sample)[0],
        }
        warm_up = words_only(first_sentences(self.options.data / ENGLISH / "dev.conllu", 500))
        text = words_only(self.gold(ENGLISH))
        words = sum(len(sentence.words) for sentence in treewright.read_conllu(text))
        times: dict[str, list[Seconds]] = {name: [] for name in loaders}
        for _ in range(SPEED_ROUNDS):
            for name, load in loaders.items():
                (parse := load())(warm_up)
                wall, cpu = time.perf_counter(), time.process_time()
                parse(text)
                times[name].append(Seconds(time.perf_counter() - wall, time.process_time() - cpu))
        heading("Parser", "Words a second", "by CPU time")
        for name, rounds in times.items():
            row(name, *(f"{words / statistics.median(clock):,.0f}" for clock in zip(*rounds, strict=True)))


def ours(parser: str) -> Callable[[bytes], bytes]:
    annotator = treewright.Annotator(treewright.ParserChoice(parser))

    def parse(conllu: bytes) -> bytes:
        annotated = annotator.annotate(list(treewright.read_conllu(conllu)))
        return treewright.write_conllu(treewright.Treebank([sentence for sentence, _ in annotated]))

    return parse


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("parts", nargs="*", default=["small", "encoder", "shipped", "speed"])
    arguments.add_argument("--treebanks", nargs="+", default=TREEBANKS)
    arguments.add_argument("--sizes", nargs="+", type=int, help="numbers of training sentences")
    arguments.add_argument("--spacy", default="en_core_web_sm", help="a pipeline's name or folder")
    with tempfile.TemporaryDirectory() as scratch:
        arguments.add_argument("--work", type=Path, default=Path(scratch))
        options = arguments.parse_args()
        options.work.mkdir(parents=True, exist_ok=True)
        for part in options.parts:
            getattr(Benchmark(options), part)()


if __name__ == "__main__":
    main()

"""The phrase parsers on CRAFT, and beside NLTK and spaCy. `docs/phrase-parsers.md` gives the results.

    python benchmarks/phrase_parsers.py [pcfg] [span] [nltk] [spacy] [--work FOLDER]

Models are trained on CRAFT train into the work folder, and used again if that is named again.
"""

import argparse
import gc
import math
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import treewright
from common import data_folder
from treewright import Annotator, ParserChoice, Proposal, Sentence, Word
from treewright.agreement.parseval import Outcome, default_conventions, score_tree
from treewright_parsers.phrases.examples import bracket_score, examples_of
from treewright_parsers.phrases.parser import Job
from treewright_parsers.phrases.pcfg.grammar import Production, Terminal
from treewright_parsers.phrases.pcfg.lexicon import terminal_for
from treewright_parsers.phrases.pcfg.notation import read_productions, write_productions
from treewright_parsers.phrases.pcfg.parser import PcfgParser

SENTENCES, ROUNDS = 20, 3


def craft(part: str) -> list[Sentence]:
    files = sorted((data_folder() / "brackets/craft" / part).iterdir())
    return [sentence for file in files for sentence in treewright.read(file)]


def bare(forms: Sequence[str]) -> Sentence:
    return Sentence(rows=tuple(Word(str(number), form) for number, form in enumerate(forms, 1)))


def forms_of(sentence: Sentence) -> list[str]:
    return [word.form for word in sentence.words]


def timed(work: Callable[[], object]) -> tuple[object, float, float]:
    """The result, the seconds on the clock, and the seconds of processor time."""
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - wall, time.process_time() - cpu


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options

    @cached_property
    def dev(self) -> list[Sentence]:
        return craft("dev")

    def by_length(self, is_short: bool) -> list[Sentence]:
        return [sentence for sentence in self.dev if (len(sentence.words) <= 40) == is_short]

    def annotator(self, parser: str, **settings: str) -> Annotator:
        folder = self.options.work / f"craft-{parser}"
        if not folder.exists() and not self.options.shipped:
            request = treewright.TrainingRequest(craft("train"), folder, parser)
            print(f"Training {parser}: {timed(lambda: treewright.train(request))[2]:.0f} s of CPU")
        annotator = Annotator(ParserChoice(parser, None if self.options.shipped else str(folder), settings))
        annotator.annotate([bare(["Warm", "up", "."])])
        return annotator

    def accuracy(self, parser: str, **settings: str) -> None:
        """By evalb's conventions, which leave out a sentence whose punctuation is tagged otherwise."""
        annotator = self.annotator(parser, **settings)
        scores, examples, proposals, seconds = [], [], [], 0.0
        for part, gold in (("up to 40 words", self.by_length(True)), ("all", self.by_length(False))):
            parsed, _, cpu = timed(lambda gold=gold: annotator.annotate([bare(forms_of(s)) for s in gold]))
            seconds += cpu
            for sentence, (ours, _) in zip(gold, parsed, strict=True):
                tree = ours.phrase_layer and ours.phrase_layer.tree
                scores.append(score_tree(sentence.phrase_layer.tree, tree, default_conventions()))
                proposals.append(Proposal(phrases=[node.span for _, node in tree.phrases()] if tree else []))
            examples += examples_of(gold, longest=10**6)
            scored = [score for score in scores if score.outcome is Outcome.SCORED]
            f1 = 200 * sum(s.matched for s in scored) / sum(s.gold + s.test for s in scored)
            tags = 100 * sum(s.correct_tags for s in scored) / sum(s.words for s in scored)
            print(
                f"{parser} {settings or ''} {part}: F1 {f1:.2f}, tags {tags:.2f}, "
                f"{len(scores) - len(scored)} of {len(scores)} sentences left out, "
                f"F1 {bracket_score(examples, proposals):.2f} with none left out, "
                f"{sum(s.length for s in scores) / seconds:,.0f} words a second of CPU",
                flush=True,
            )

    def pcfg(self) -> None:
        self.accuracy("pcfg")
        self.accuracy("pcfg", lexicalised="yes")

    def span(self) -> None:
        self.accuracy("span")

    def nltk(self) -> None:
        """Both read one text. NLTK tries every rule on every span, so the unused words are left out."""
        import nltk

        rules = read_productions(self.annotator("pcfg").describe())
        words = [c.word for rule in rules for c in rule.children if isinstance(c, Terminal)]
        numbers = {word: number for number, word in enumerate(words)}
        short = [
            forms_of(sentence) for sentence in self.dev if 5 <= len(sentence.words) <= self.options.words
        ]
        chosen = short[:: len(short) // SENTENCES][:SENTENCES]
        sentences = [[words[terminal_for(form, numbers)] for form in forms] for forms in chosen]
        used = {Terminal(word) for sentence in sentences for word in sentence}
        merged: dict[tuple, float] = {}
        for parent, children, probability in rules:
            is_unused = isinstance(children[0], Terminal) and children[0] not in used
            key = parent, (Terminal("<other>"),) if is_unused else children
            merged[key] = merged.get(key, 0) + probability
        text = write_productions(Production(*rule, min(1, weight)) for rule, weight in merged.items())

        ours, given = PcfgParser.from_text(text, {}), list(map(bare, sentences))
        ours.parse(given[:1])
        our_times = [timed(lambda: ours.parse(given))[1:] for _ in range(ROUNDS)]
        start, productions = nltk.grammar.read_grammar(
            text, nltk.grammar.standard_nonterm_parser, probabilistic=True
        )
        theirs = nltk.ViterbiParser(nltk.PCFG(start, productions, calculate_leftcorners=False), max_time=None)
        trees, *their_times = timed(lambda: [next(theirs.parse(sentence), None) for sentence in sentences])
        best = [next(ours.parsed(Job.of(sentence)).forest.derivations())[0] for sentence in given]
        same = sum(
            bool(tree) and abs(math.log(tree.prob()) - w) < 0.01 for tree, w in zip(trees, best, strict=True)
        )
        print(f"{len(merged):,} rules, {sum(map(len, sentences))} words, {same} best trees equally probable")
        for clock, mine, other in zip(
            ("wall", "CPU"), zip(*our_times, strict=True), their_times, strict=True
        ):
            mine = statistics.median(mine)
            print(f"{clock}: NLTK {other:.1f} s, pcfg {1000 * mine:.1f} ms, {other / mine:,.0f} times")

    def spacy(self) -> None:
        """From lists of words to each tool's own annotated sentences. Every round has text that is new."""
        import spacy

        pipeline, annotator = spacy.load(self.options.pipeline, exclude=["ner"]), self.annotator("span")

        def by_spacy(text: list[list[str]]) -> object:
            starts = ([True] + [False] * (len(forms) - 1) for forms in text)
            documents = (
                spacy.tokens.Doc(pipeline.vocab, f, sent_starts=s) for f, s in zip(text, starts, strict=True)
            )
            return list(pipeline.pipe(documents))

        by_spacy([["Warm", "up", "."]])
        sides = {"spaCy": by_spacy, "span": lambda text: annotator.annotate(list(map(bare, text)))}
        text = list(map(forms_of, self.by_length(is_short=True)))
        times = {name: [] for name in sides}
        for offset in range(ROUNDS):
            for name, parse in sides.items():
                times[name].append(timed(lambda p=parse, t=text[offset::ROUNDS]: p(t))[1:])
        for name, rounds in times.items():
            wall, cpu = (sum(map(len, text)) / sum(clock) for clock in zip(*rounds, strict=True))
            print(f"{name}, up to 40 words: {wall:,.0f} words a second, {cpu:,.0f} by CPU time")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("parts", nargs="*", default=["pcfg", "span", "nltk", "spacy"])
    arguments.add_argument("--shipped", action="store_true", help="measure the shipped models instead")
    arguments.add_argument("--pipeline", default="en_core_web_sm", help="spaCy's, by name or folder")
    arguments.add_argument("--words", type=int, default=8, help="the longest sentence that NLTK is given")
    gc.set_threshold(200_000, 50, 100)  # As the command line does; it serves the peers too.
    with tempfile.TemporaryDirectory() as scratch:
        arguments.add_argument("--work", type=Path, default=Path(scratch))
        benchmark = Benchmark(options := arguments.parse_args())
        for part in options.parts:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()

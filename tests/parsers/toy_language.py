"""An invented language that a network learns in a second.

Nouns end in -o as subjects and -on as objects, adjectives (-a) come before them, and verbs end in -is. `zu`
is the two words `za lo`. A last `plu` belongs to the subject, so its arc crosses the verb's.
"""

import random
from functools import cache

from treewright import Sentence, TrainedModel, TrainingTask, Word
from treewright_plugins import mst, transition

PLUGINS = {"mst": mst, "transition": transition}
QUICK = {
    "epochs": "12",
    "embedding": "24",
    "tagger": "16",
    "hidden": "24",
    "arc_size": "24",
    "batch_words": "60",
}


def sentence(rng: random.Random) -> Sentence:
    words: list[tuple[str, str, str, str, str, str]] = []

    def add(ending: str, lemma_ending: str, upos: str, feats: str, head: str, role: str) -> None:
        stem = "".join(rng.choice("bdkmprt") + rng.choice("eiu") for _ in range(2))
        words.append((stem + ending, stem + lemma_ending, upos, feats, head, role))

    def noun_phrase(ending: str, case: str, role: str) -> None:
        for _ in range(rng.randrange(3)):
            add("a", "a", "ADJ", "_", role, "amod")
        add(ending, "o", "NOUN", f"Case={case}", "root", role)

    noun_phrase("o", "Nom", "nsubj")
    add("is", "i", "VERB", "Tense=Past", "", "root")
    if rng.random() < 0.7:
        noun_phrase("on", "Acc", "obj")
    if rng.random() < 0.4:
        words += [("za", "za", "ADP", "_", "obl", "case"), ("lo", "lo", "DET", "_", "obl", "det")]
        add("o", "o", "NOUN", "Case=Nom", "root", "obl")
    if rng.random() < 0.25:
        words.append(("plu", "plu", "ADV", "_", "nsubj", "advmod"))
    words.append((rng.choice(".!"), ".", "PUNCT", "_", "root", "punct"))

    positions = {"": 0} | {word[5]: position for position, word in enumerate(words, 1)}
    rows = []
    for position, (form, lemma, upos, feats, head, role) in enumerate(words, 1):
        if form == "za":
            rows.append(Word(f"{position}-{position + 1}", "zu"))
        form = form.capitalize() if position == 1 else form
        word = Word(str(position), form, lemma, upos, upos[:3].lower(), feats, str(positions[head]), role)
        rows.append(word.with_space_after(position != len(words) - 1))
    return Sentence(rows=tuple(rows))


def treebank(size: int, seed: int) -> list[Sentence]:
    rng = random.Random(seed)
    return [sentence(rng) for _ in range(size)]


def bare(annotated: Sentence) -> Sentence:
    return annotated.with_rows(Word(row.id, row.form, misc=row.misc) for row in annotated.rows)


@cache
def model(parser: str, system: str | None = None) -> TrainedModel:
    settings = QUICK | ({"system": system} if system else {})
    return PLUGINS[parser].train(TrainingTask(treebank(100, seed=1), settings=settings))


def accuracy(parser, column: str = "head") -> float:
    """On sentences, and nearly all on words, that no model has seen."""
    gold = treebank(40, seed=2)
    pairs = [
        (word.cell(column), str(value))
        for wanted, proposal in zip(gold, parser.parse([bare(s) for s in gold]), strict=True)
        for word, value in zip(wanted.words, getattr(proposal, column), strict=True)
    ]
    return sum(wanted == got for wanted, got in pairs) / len(pairs)

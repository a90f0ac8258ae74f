"""A small made-up treebank, and sentences with confirmed and rejected phrases."""

import random

from treewright import Phrase, Sentence, Word
from treewright.formats.brackets import read_trees
from treewright.treebank.edits.phrase_upkeep import accept_phrases, with_suggested_phrases

NOUNS = ["otter", "heron", "river", "stone", "child", "boat"]


def _noun_phrase(rng, label="NP", depth=0):
    if rng.random() < 0.2:
        return f"({label} (PRP {rng.choice(['she', 'it'])}))"
    adjectives = "".join(f"(JJ {rng.choice(['old', 'wet'])}) " for _ in range(rng.choice([0, 0, 1, 2])))
    words = f"(DT {rng.choice(['the', 'a'])}) {adjectives}(NN {rng.choice(NOUNS)})"
    if depth < 1 and rng.random() < 0.25:
        return f"({label} (NP {words}) (PP (IN of) {_noun_phrase(rng, depth=1)}))"
    return f"({label} {words})"


def _verb_phrase(rng):
    if rng.random() < 0.2:
        return "(VP (VBD tried) (S (NP-SBJ (-NONE- *PRO*)) (VP (TO to) (VP (VB swim)))))"
    place = f"(PP-LOC (IN near) {_noun_phrase(rng, depth=1)})" * (rng.random() < 0.4)
    return f"(VP (VBD {rng.choice(['saw', 'liked'])}) {_noun_phrase(rng)} {place})"


def trees(text):
    return list(read_trees(text.encode()))


def treebank(size, seed=0):
    rng = random.Random(seed)
    return trees(
        "".join(f"( (S {_noun_phrase(rng, 'NP-SBJ')} {_verb_phrase(rng)} (. .)) )\n" for _ in range(size))
    )


def given(text, kept=(), rejected=(), tags=None):
    """A sentence of these words, of which people have said only this."""
    forms = text.split() if isinstance(text, str) else [word.form for word in text.words]
    rows = (Word(str(n + 1), form, xpos=(tags or {}).get(n, "_")) for n, form in enumerate(forms))
    sentence = Sentence(rows=tuple(rows))
    if not kept and not rejected:
        return sentence
    sentence = accept_phrases(with_suggested_phrases(sentence, [Phrase(*phrase) for phrase in kept]))
    layer = sentence.phrase_layer._replace(rejected=tuple(Phrase(*p) for p in rejected), is_unfinished=True)
    return sentence.with_phrases(layer)


def random_phrases(rng, start, stop, labels, rate=0.6):
    """Phrases that do not cross, with unary chains, each before those inside it."""
    phrases = []
    while rng.random() < rate / (1 + len(phrases)):
        phrases.append(Phrase(rng.choice(labels), start, stop))
    if stop - start > 1:
        split = rng.randrange(start + 1, stop)
        phrases += random_phrases(rng, start, split, labels, rate) + random_phrases(
            rng, split, stop, labels, rate
        )
    return phrases

import random
from collections import Counter
from math import log, sqrt

import pytest

import treewright
from support import as_text, sentence
from treewright.search.index import Index
from treewright.search.precedents import Precedents
from treewright.treebank.edits.review import as_suggestions


@pytest.fixture
def treebank():
    """Read from bytes and then edited, with one sentence in five only suggested."""
    rng = random.Random(3)

    def made():
        heads = [0, *(rng.randint(1, n) for n in range(1, rng.randint(2, 6)))]
        words = (f"{rng.choice('aAbcdefg')}/{rng.choice('XY')}/{head}/{rng.choice('pq')}" for head in heads)
        one = sentence(" ".join(words), annotator=rng.choice("AB"))
        return as_suggestions(one, "a tool") if rng.random() < 0.2 else one

    found = treewright.read_conllu(as_text([made() for _ in range(60)]).encode())
    for place in (3, 40):
        found.apply(found.splice_for(place, 1, [made(), made()]))
    return found


def consulted(treebank, place, is_blind):
    own = treebank[place].meta("annotator")
    return {
        index: one
        for index, one in enumerate(treebank)
        if index != place and one.has_human_tree and not (is_blind and one.meta("annotator") != own)
    }


@pytest.mark.parametrize("is_blind", [False, True])
def test_precedents_are_the_counts_of_peoples_arcs(treebank, is_blind):
    about, others = Precedents().about(Index(treebank), 5, is_blind), consulted(treebank, 5, is_blind)
    arcs = [(w, one.by_id.get(w.head)) for one in others.values() for w in one.words]
    of_form = about.of_form("A")
    assert {one.analysis: one.times for one in of_form} == Counter(
        (w.upos, w.deprel, head.upos if head else "") for w, head in arcs if w.form in "aA"
    )
    assert all(others[one.place].words[one.position - 1].deprel == one.analysis[1] for one in of_form)
    assert {one.analysis: one.times for one in about.of_pair("a", "b")} == Counter(
        (w.form.lower(), w.deprel, head.form.lower())
        for w, head in arcs
        if head and {w.form.lower(), head.form.lower()} == {"a", "b"}
    )
    assert about.of_form("unseen") == []


def test_similar_sentences_are_nearest_by_tf_idf(treebank):
    others = consulted(treebank, 7, False)
    holding = Counter(form for one in others.values() for form in {w.form.lower() for w in one.words})

    def vector(one):
        counts = Counter(word.form.lower() for word in one.words)
        weights = {f: n * (log((1 + len(others)) / (1 + holding[f])) + 1) for f, n in counts.items()}
        return {f: weight / sqrt(sum(w * w for w in weights.values())) for f, weight in weights.items()}

    own = vector(treebank[7])
    cosines = {index: sum(w * own.get(f, 0) for f, w in vector(one).items()) for index, one in others.items()}
    found = Precedents().about(Index(treebank), 7).similar(5)
    assert [one.likeness for one in found] == pytest.approx(sorted(cosines.values(), reverse=True)[:5])
    assert [one.likeness for one in found] == pytest.approx([cosines[one.place] for one in found])

import itertools
import random
from math import prod

import numpy as np
import pytest

from parsers import toy_language as toy
from parsers.small_trees import all_trees, tree_scores
from support import sentence
from treewright import ParserSetup, TrainingTask, is_tree
from treewright_parsers.online.arc_features import encoded
from treewright_parsers.online.hmm import HmmTagger
from treewright_parsers.online.perceptron import _SCALE, PerceptronParser, _Averaged
from treewright_parsers.weighing import Calibrator, Scores
from treewright_plugins import hmm, perceptron

UNTAGGED = (None, None, None)


def tagger_of(sentences):
    tagger = HmmTagger()
    for one in sentences:
        tagger.count(one)
    return tagger


def test_viterbi_and_posteriors_agree_with_every_path():
    rng = random.Random(1)
    tagger = tagger_of(
        sentence(" ".join(f"{rng.choice('abcd')}/{rng.choice('XYZ')}" for _ in range(5))) for _ in range(12)
    )
    for length in (1, 2, 3, 4, 5) * 4:
        forms = rng.choices("abcde", k=length)
        confirmed = [(rng.choice([None, None, None, "Y"]), None, None) for _ in forms]
        transitions, emissions = tagger._transitions[0], tagger._emissions(forms, confirmed)
        paths = list(itertools.product(range(3), repeat=length))
        weights = np.array(
            [
                prod(transitions[chain[n : n + 3]] * emissions[n, chain[n + 2]] for n in range(length + 1))
                for path in paths
                for chain in [(3, 3, *path, 3)]
            ]
        )
        assert tagger.viterbi(forms, confirmed) == ["XYZ"[tag] for tag in paths[weights.argmax()]]
        expected = np.einsum("p,pwt->wt", weights / weights.sum(), np.eye(3)[np.array(paths)])
        assert tagger.posteriors(forms, confirmed) == pytest.approx(expected, abs=1e-6)


def test_a_new_word_is_tagged_by_its_suffix():
    tagger = tagger_of(map(sentence, ["walking/VERB", "talking/VERB", "kindness/NOUN", "sadness/NOUN"]))
    assert [tagger.viterbi([form], [UNTAGGED]) for form in ("diving", "wetness")] == [["VERB"], ["NOUN"]]


def test_the_tagger_forgets_exactly():
    trees = toy.treebank(30, 3)
    forgetful, words = tagger_of(trees), [word.form for word in trees[25].words]
    for one in trees[20:]:
        forgetful.count(one, -1)
    asked = words, [UNTAGGED] * len(words)
    assert forgetful.posteriors(*asked) == pytest.approx(tagger_of(trees[:20]).posteriors(*asked))


def test_the_weights_are_the_mean_over_all_steps():
    rng, weights, words = random.Random(0), _Averaged(), encoded("abc", "XYZ")
    total = weights.now.astype(float)
    for _ in range(6):
        weights.update(
            words, np.array([rng.randrange(2)]), np.array([3]), np.array([0]), rng.choice([1.0, -1.0])
        )
        weights.steps += 1
        total += weights.now
    assert np.abs(weights.mean() * _SCALE - total / weights.steps).max() < 1e-5 < np.abs(total).max()


def test_one_sentence_is_enough_to_start_and_more_teach_the_language():
    parser, first = (
        perceptron.load(ParserSetup()),
        sentence("Mu/PRON/2/nsubj dem/VERB/0/root ./PUNCT/2/punct"),
    )
    assert parser.parse([sentence("Mu dem .")])[0].head is None
    assert parser.weigh([sentence("Mu dem .")]) == [()]
    parser.learn({0: first})
    [proposal] = parser.parse([sentence("Mu lekk .")])
    assert (proposal.head, proposal.deprel, proposal.upos[1]) == (
        [2, 0, 2],
        ["nsubj", "root", "punct"],
        "VERB",
    )
    parser.learn({0: None})
    for number, one in enumerate(toy.treebank(25, 1)):
        parser.learn({number: one})
    assert toy.accuracy(parser) > 0.9
    assert is_tree(parser.parse([sentence("x/_/3 y z/_/_/nsubj")])[0].head)


@pytest.mark.parametrize("plugin", [hmm, perceptron])
def test_a_trained_model_opens_and_scores(plugin):
    model = plugin.train(TrainingTask(toy.treebank(60, 1)))
    assert (model.held_out, model.scores["UPOS"] > 90) == (6, True)
    assert toy.accuracy(plugin.load(ParserSetup(model.files)), "upos") > 0.9


def test_calibration_finds_the_factor_that_made_the_data():
    rng, trees, parser = np.random.default_rng(0), all_trees(4, True), PerceptronParser()
    parser.relation_names, parser.upos_names = ["a", "b"], ["X", "Y"]
    calibrator = Calibrator([0.125, 0.25, 0.5, 1, 2])

    def drawn(scores):
        return rng.choice(len(scores), p=np.exp(scores) / np.exp(scores).sum())

    for _ in range(250):
        arcs, relations, tags = (rng.normal(size=shape) * 3 for shape in ((4, 5), (4, 2), (4, 2)))
        heads = trees[drawn(tree_scores(arcs * 0.25, trees))]
        words = (f"w/{'XY'[drawn(tags[n])]}/{heads[n]}/{'ab'[drawn(relations[n] / 2)]}" for n in range(4))
        scores = Scores(arcs, lambda dependents, _, rows=relations: rows[dependents], tags)
        calibrator.observe(parser, scores, sentence(" ".join(words)))
    assert calibrator.best == (0.25, 0.5, 1)

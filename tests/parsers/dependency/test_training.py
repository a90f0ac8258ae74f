import json
import random

import numpy as np
import pytest

from parsers import toy_language as toy
from parsers.small_trees import random_tree
from treewright import ParserError, ParserSetup, TrainingTask, is_tree
from treewright_parsers.dependency.examples import Grafter, Tree, grafted, phrases_of
from treewright_parsers.model_files import DESCRIPTION

both_parsers = pytest.mark.parametrize("name", toy.PLUGINS)


def trained(name, sentences, dev=(), **settings):
    model = toy.PLUGINS[name].train(TrainingTask(sentences, dev, settings=toy.QUICK | settings))
    return model, toy.PLUGINS[name].load(ParserSetup(model.files))


def blanked(sentences, blank):
    return [s.with_words(w.with_cells(**dict.fromkeys(blank(w), "_")) for w in s.words) for s in sentences]


@both_parsers
def test_it_learns_from_sentences_of_which_none_is_finished(name):
    rng = random.Random(0)
    partial = blanked(
        toy.treebank(150, seed=1),
        lambda word: [c for c in ("upos", "xpos", "head", "deprel") if rng.random() < 0.4],
    )
    partial = [sentence for sentence in partial if not sentence.has_human_tree]
    _, parser = trained(name, partial)
    assert min(toy.accuracy(parser, column) for column in ("head", "deprel", "upos", "xpos")) > 0.9


@both_parsers
def test_one_sentence_with_heads_alone_is_enough_and_other_columns_stay_empty(name):
    sentences = blanked(toy.treebank(1, seed=1), lambda word: ["lemma", "upos", "xpos", "feats", "deprel"])
    model, parser = trained(name, sentences)
    [proposal] = parser.parse([toy.bare(sentences[0])])
    assert is_tree(proposal.head)
    assert (proposal.deprel, proposal.upos, proposal.xpos, proposal.feats, proposal.lemma) == (None,) * 5
    assert (model.scores, model.held_out, parser.split(["Kibeo tumeis."])) == ({}, 0, None)


def test_held_out_sentences_are_scored_before_they_are_learnt():
    # The fifth of every ten sentences is held out. Only those have a tag that can be known from nowhere else.
    sentences = toy.treebank(60, seed=1)
    for index in range(4, 60, 10):
        words = sentences[index].words
        sentences[index] = sentences[index].with_words(
            w.with_cells(form="q" + w.id, upos="SYM") for w in words
        )
    model, parser = trained("mst", sentences, epochs="30")
    assert (model.held_out, model.scores["UPOS"]) == (6, 0)
    assert parser.parse([toy.bare(sentences[4])])[0].upos.count("SYM") >= len(sentences[4].words) / 2


def test_scores_on_dev_are_the_models_and_progress_runs_to_the_end():
    reports = []
    task = TrainingTask(
        toy.treebank(30, seed=1),
        toy.treebank(40, seed=2),
        settings=toy.QUICK | {"epochs": "4"},
        report=reports.append,
    )
    model = toy.PLUGINS["mst"].train(task)
    parser = toy.PLUGINS["mst"].load(ParserSetup(model.files))
    assert model.held_out == 40
    assert model.scores["UAS"] == pytest.approx(100 * toy.accuracy(parser), abs=1)
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions) and (fractions[0], fractions[-1]) == (0, 1)
    assert [report.score for report in reports if report.score is not None][3:] == [model.scores["LAS"]]
    assert toy.PLUGINS["mst"].train(task).files == model.files


def test_the_decoder_is_eisner_unless_crossing_arcs_score_better():
    def decoder(model):
        return json.loads(model.files[DESCRIPTION])["parts"]["network"]["decoding"]["decoder"]

    projective = [sentence for sentence in toy.treebank(100, seed=1) if "plu" not in sentence.text]
    assert decoder(trained("mst", projective)[0]) == "eisner"
    assert decoder(trained("mst", toy.treebank(100, seed=1), toy.treebank(30, seed=2))[0]) == "cle"


def test_it_refuses_to_train_on_nothing_or_with_an_unknown_setting():
    with pytest.raises(ParserError, match="nothing to learn from"):
        trained("mst", blanked(toy.treebank(5, seed=1), lambda word: ["head"]))
    with pytest.raises(ParserError, match="no setting 'system'"):
        trained("mst", toy.treebank(5, seed=1), system="arc-eager")


def test_grafts_are_trees_in_which_each_word_keeps_its_relation():
    rng, trees, relations = random.Random(0), [], np.random.default_rng(0).integers(0, 2, 400)
    for start in range(0, 400, 8):
        trees.append(
            Tree(np.arange(start, start + 8), np.array(random_tree(8, rng)), relations[start : start + 8])
        )
    varied = Grafter(trees, np.zeros(400, dtype=int)).varied(0.5, np.random.default_rng(0))
    assert sum(old.rows.tolist() != new.rows.tolist() for old, new in zip(trees, varied, strict=True)) > 25
    for tree in varied:
        assert is_tree(tree.pins.tolist())
        assert (tree.relations == relations[tree.rows]).all()


def test_a_graft_takes_the_place_of_the_old_phrase():
    # old otters swim fast + the very young ones came
    host = Tree(np.arange(4), np.array([2, 3, 0, 3]), np.arange(4))
    donor = Tree(np.arange(4, 9), np.array([4, 3, 4, 5, 0]), np.arange(4, 9))
    tree = grafted(phrases_of(host)[1], phrases_of(donor)[3])
    assert (tree.rows.tolist(), tree.pins.tolist()) == ([4, 5, 6, 7, 2, 3], [4, 3, 4, 5, 0, 5])

import math
import random

import numpy as np
import pytest
import safetensors.numpy

from parsers.phrases import toy_trees as toy
from treewright import ParserError, ParserSetup, TrainingTask
from treewright_parsers.model_files import WEIGHTS
from treewright_parsers.phrases.examples import Example
from treewright_parsers.phrases.parser import Job
from treewright_parsers.phrases.pcfg.binarisation import Annotation, Binariser
from treewright_parsers.phrases.pcfg.parser import PcfgParser
from treewright_parsers.phrases.pcfg.symbols import label_of, symbol_for
from treewright_plugins import pcfg

RICH = {"vertical": "2", "horizontal": "1", "marks": "yes", "split_words": "10"}
ODD_TAGS = [",", "PRP$", "-LRB-", "''", "N^A", "/", "NP", "_DASH_", "名詞", "VB+😀", "a->b"]


def learnt(sentences, **settings):
    return pcfg.load(ParserSetup(pcfg.train(TrainingTask(sentences, settings=settings)).files))


def unbinarised(node, start):
    """Its phrases, and its words' tags."""
    if not node.children:
        return [], [label_of(node.symbol)]
    phrases, tags = [], []
    for child in node.children:
        inner, own = unbinarised(child, start + len(tags))
        phrases, tags = phrases + inner, tags + own
    return [(label_of(node.symbol), start, start + len(tags))] * bool(label_of(node.symbol)) + phrases, tags


@pytest.mark.parametrize("seed", range(60))
def test_binarisation_can_be_undone(seed):
    rng = random.Random(seed)
    words = rng.randint(1, 12)
    phrases = toy.random_phrases(rng, 0, words, ["S", "NP", "VP/NP", "P;*"], rate=0.4)
    example = Example(rng.choices("ab", k=words), rng.choices(ODD_TAGS, k=words), phrases)
    annotation = Annotation(
        rng.randint(1, 3), rng.randint(0, 3), rng.choice(["yes", "no"]), rng.randint(0, 2)
    )
    tree = Binariser(annotation, lambda _, children: rng.randrange(len(children)), [example]).derivation(
        example
    )
    assert all(len(node.children) <= 2 for node in tree.walk())
    assert unbinarised(tree, 0) == ([("ROOT", 0, words), *phrases], example.tags)


def test_each_symbols_rules_sum_to_one():
    totals = {}
    for parent, _, probability in learnt(toy.treebank(60), **RICH).grammar.productions():
        totals[parent] = totals.get(parent, 0) + probability
    assert totals == pytest.approx(dict.fromkeys(totals, 1), abs=0.002)


def test_an_unknown_word_is_tagged_by_its_ending():
    stems = ["walk", "jump", "talk", "kick", "lift", "mark"]
    text = "".join(f"(X (VBG {stem}ing)) (X (VBD {stem}ed)) (X (NNP {stem.title()}son))" for stem in stems)
    proposals = learnt(toy.trees(text)).parse([toy.given(word) for word in ("glorping", "glorped", "Glorp")])
    assert [proposal.xpos for proposal in proposals] == [["VBG"], ["VBD"], ["NNP"]]


def test_only_the_lexicalised_grammar_attaches_by_the_words():
    subject, fish = "(NP (PRP she))", "(NP (NN fish))"
    by_verb = f"(S {subject} (VP (VBD ate) {fish} (PP (IN with) (NP (NN forks)))))"
    by_noun = f"(S {subject} (VP (VBD liked) (NP {fish} (PP (IN with) (NP (NN forks))))))"
    sentences = toy.trees((by_verb + by_noun) * 30)
    bare = [toy.given(sentence) for sentence in sentences[:2]]

    def attaches_to_noun(**settings):
        return [("NP", 2, 5) in proposal.phrases for proposal in learnt(sentences, **settings).parse(bare)]

    assert attaches_to_noun(lexicalised="yes") == [False, True]
    assert len(set(attaches_to_noun())) == 1


def test_lexicalisation_weighs_the_same_trees_anew():
    sentences, job = toy.treebank(60), Job.of(toy.given("she saw a boat of the child near the river ."))
    plain, lexicalised = (
        learnt(sentences, lexicalised=choice).parsed(job).forest for choice in ("no", "yes")
    )
    likely = {analysis for _, analysis in plain.with_likely_edges(1e-4).k_best(10_000)}
    ranked = lexicalised.k_best(10_000)
    assert len(likely) > 1 and {analysis for _, analysis in ranked} == likely


def test_a_sentence_that_only_the_annotations_forbid_gets_a_whole_tree_and_a_note():
    parser = learnt(toy.trees("(S (NP (PRP she)) (VP (VBD saw) (NP (DT the) (NN otter))))"), **RICH)
    [proposal] = parser.parse([toy.given("the otter saw she", tags={0: "DT", 1: "NN", 2: "VBD", 3: "PRP"})])
    assert proposal.phrases == [("S", 0, 4), ("NP", 0, 2), ("VP", 2, 4), ("NP", 3, 4)]
    assert "annotations" in proposal.note


@pytest.fixture(scope="module")
def printed():
    odd = "".join(f"(S (NP (PRP it)) ({tag} \"n't))" for tag in ODD_TAGS)
    parser = learnt(toy.treebank(40) + toy.trees(odd), **RICH)
    return parser, parser.describe()


def test_a_printed_grammar_parses_as_the_model_does(printed):
    parser, text = printed
    bare = [*map(toy.given, toy.treebank(20, seed=1)), toy.given("the zebra saw Kim .")]
    assert PcfgParser.from_text(text, {}).parse(bare) == parser.parse(bare)
    assert [label_of(symbol_for(tag)) for tag in ODD_TAGS] == ODD_TAGS


def test_nltk_reads_a_printed_grammar_and_finds_the_same_best_probability(printed):
    nltk = pytest.importorskip("nltk")
    parser, text = printed
    words = "she saw the old otter ."
    [theirs] = nltk.ViterbiParser(nltk.PCFG.fromstring(text)).parse(words.split())
    ours, _ = next(parser.parsed(Job.of(toy.given(words))).forest.derivations())
    assert ours == pytest.approx(math.log(theirs.prob()), abs=0.001)


def test_a_model_whose_rules_name_no_symbol_is_called_damaged():
    files = dict(pcfg.train(TrainingTask(toy.treebank(5))).files)
    arrays = safetensors.numpy.load(files[WEIGHTS])
    arrays["grammar/binary"] = arrays["grammar/binary"].astype(np.int64) + 10_000
    with pytest.raises(ParserError, match="damaged"):
        pcfg.load(ParserSetup(files | {WEIGHTS: safetensors.numpy.save(arrays)}))

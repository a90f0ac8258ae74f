"""What `pcfg`, its lexicalised form and `span` all promise."""

import random
import subprocess
import sys
from collections import Counter

import pytest

import treewright
from parsers.phrases import toy_trees as toy
from treewright import Annotator, ParserChoice, ParserError, ParserSetup, Phrase, Sentence, TrainingTask
from treewright.treebank import label_parts
from treewright.treebank.edits.phrase_upkeep import any_cross
from treewright_parsers.phrases.examples import examples_of
from treewright_plugins import pcfg, span

TINY_NETWORK = {
    "embedding": 24,
    "tagger": 24,
    "hidden": 32,
    "span_size": 32,
    "label_size": 24,
    "dropout": 0.1,
}
KINDS = {
    "pcfg": (pcfg, {"vertical": "2", "horizontal": "1"}),
    "lexicalised": (pcfg, {"vertical": "2", "horizontal": "1", "lexicalised": "yes"}),
    "span": (span, TINY_NETWORK | {"epochs": 12, "batch_words": 100, "learning_rate": 0.02}),
}


def trained(kind, sentences):
    plugin, settings = KINDS[kind]
    return plugin.load(ParserSetup(plugin.train(TrainingTask(sentences, settings=settings)).files))


@pytest.fixture(scope="module", params=KINDS)
def parser(request):
    captioned = toy.trees("( (CAPTION (NP (DT the) (NN otter))) )")
    return trained(request.param, toy.treebank(120) + captioned * 3)


def test_it_parses_new_sentences_from_their_words(parser):
    assert parser.score(examples_of(toy.treebank(30, seed=1), 100)) > 90


def test_unary_chains_come_from_the_top_and_without_captions(parser):
    chained, short = parser.parse([toy.given("she tried to swim ."), toy.given("the otter")])
    assert [label for label, *words in chained.phrases if words == [2, 4]] == ["S", "VP"]
    assert chained.xpos == ["PRP", "VBD", "TO", "VB", "."]
    assert "CAPTION" not in [label for label, _, _ in short.phrases]


def test_whatever_people_have_said_is_kept(parser):
    rng = random.Random(0)
    for gold in toy.treebank(40, seed=2):
        words = len(gold.words)
        kept = toy.random_phrases(rng, 0, words, ["NP", "VP", "S", "PP-TMP", "NEW", "CAPTION"], rate=0.15)
        categories = {p._replace(label=label_parts(p.label).category) for p in kept}
        by_category = [p._replace(label=label_parts(p.label).category) for p in gold.confirmed_phrases]
        rejected = {p for p in by_category if rng.random() < 0.3} - categories
        tags = {rng.randrange(words): rng.choice(["NN", "VBD", "UNHEARD"])}
        sentence = toy.given(gold, kept, rejected, tags)
        for proposal in [*parser.parse([sentence]), *(tree for _, tree in parser.alternatives(sentence, 3))]:
            assert Counter(kept) <= Counter(proposal.phrases) and not any_cross(proposal.phrases)
            assert rejected.isdisjoint(
                (label_parts(label).category, *span) for label, *span in proposal.phrases
            )
            assert all(proposal.xpos[word] == tag for word, tag in tags.items())


def test_a_label_that_the_model_lacks_takes_the_place_of_its_own(parser):
    [proposal] = parser.parse([toy.given("she saw the otter .", kept=[("DP", 2, 4)])])
    assert [label for label, *words in proposal.phrases if words == [2, 4]] == ["DP"]
    assert {("S", 0, 5), ("VP", 1, 4)} <= set(proposal.phrases)


def test_the_alternatives_begin_with_the_parse_and_differ(parser):
    sentence = toy.given("she saw a boat of the child of it near the river .")
    probabilities, trees = zip(*parser.alternatives(sentence, 4), strict=True)
    assert [trees[0]] == parser.parse([sentence]) and len(set(map(repr, trees))) == len(trees) > 1
    assert list(probabilities) == sorted(probabilities, reverse=True) and sum(probabilities) <= 1 + 1e-9
    likely = parser.phrase_probabilities(sentence)
    assert all(probabilities[0] - 1e-6 <= likely[phrase] <= 1 + 1e-6 for phrase in trees[0].phrases)


def test_empty_and_overlong_sentences_are_left_alone(parser):
    overlong = toy.given("otter " * (parser.longest + 1))
    empty, refused, parsed = parser.parse([Sentence(), overlong, toy.given("otter")])
    assert (empty.phrases, refused.phrases, len(parsed.xpos)) == (None, None, 1)
    assert f"the limit is {parser.longest}" in refused.note
    assert parser.alternatives(overlong, 3) == []


@pytest.mark.parametrize("plugin", [pcfg, span])
def test_training_says_why_it_cannot_begin(plugin):
    with pytest.raises(ParserError, match="nothing to learn"):
        plugin.train(TrainingTask([toy.given("the otter swam", kept=[("NP", 0, 2)])]))
    with pytest.raises(ParserError, match="no setting 'colour'"):
        plugin.train(TrainingTask(toy.treebank(3), settings={"colour": "red"}))


@pytest.mark.parametrize("kind", KINDS)
def test_one_untagged_tree_is_enough_to_train_on(kind):
    [proposal] = trained(kind, toy.trees("(S (NP (_ otters)) (_ swim))")).parse([toy.given("otters swim")])
    assert (proposal.phrases[0], proposal.xpos) == (("S", 0, 2), None)


@pytest.mark.parametrize("name", ["pcfg", "span"])
def test_the_shipped_model_parses_everyday_english(name):
    [proposal] = Annotator(ParserChoice(name)).annotate([toy.given("My sister bought a new car .")])
    phrases = [node.span for _, node in proposal.sentence.phrase_layer.tree.phrases()]
    subject = "NP-SBJ" if name == "span" else "NP"
    assert phrases == [Phrase("S", 0, 7), Phrase(subject, 0, 2), Phrase("VP", 2, 6), Phrase("NP", 3, 6)]


def test_a_grammar_is_learnt_and_used_without_torch():
    script = (
        "import sys, treewright_parsers.phrases.pcfg.trainer, treewright_plugins.span;"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("kind", ["pcfg", "span"])
@pytest.mark.parametrize("file", ["icepahc/1883.voggur.nar-fic.psd", "keyaki/aozora_Miyazawa-1924.psd"])
def test_twenty_trees_of_another_scheme_give_a_first_parser(data, kind, file):
    sentences = [sentence for sentence in treewright.read(data / "brackets" / file) if sentence.words]
    examples = examples_of(sentences[20:60], 40)
    assert trained(kind, sentences[:20]).score(examples) > 20

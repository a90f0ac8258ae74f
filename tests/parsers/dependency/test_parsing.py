import json
import random

import pytest

from parsers import toy_language as toy
from parsers.small_trees import random_tree
from treewright import ANNOTATIONS, ParserError, ParserSetup, Sentence, Word, is_tree
from treewright_parsers.model_files import DESCRIPTION, WEIGHTS

MODELS = [("mst", None), ("transition", None), ("transition", "arc-standard")]


def load(name, system=None, **settings):
    return toy.PLUGINS[name].load(ParserSetup(toy.model(name, system).files, settings=settings))


@pytest.fixture(params=MODELS, ids=str, scope="module")
def parser(request):
    return load(*request.param)


def of_forms(forms):
    return Sentence(rows=tuple(Word(str(position), form) for position, form in enumerate(forms, 1)))


@pytest.mark.parametrize("column", ANNOTATIONS)
def test_every_column_is_learnt_and_holds_for_new_words(parser, column):
    assert toy.accuracy(parser, column) > 0.95


def test_a_parse_does_not_depend_on_the_other_sentences_of_its_batch(parser):
    sentences = [toy.bare(sentence) for sentence in toy.treebank(20, seed=3)]
    assert parser.parse(sentences) == [parser.parse([sentence])[0] for sentence in sentences]


def test_confirmed_values_are_kept_even_where_arcs_cross(parser):
    rng = random.Random(0)
    for gold in toy.treebank(150, seed=3):
        heads, share = random_tree(len(gold.words), rng), rng.choice([0.2, 0.6, 1])
        sentence = toy.bare(gold).with_words(
            Word(word.id, word.form).with_cells(**{c: v for c, v in cells.items() if rng.random() < share})
            for word, head in zip(gold.words, heads, strict=True)
            for cells in [
                {"head": str(head), "deprel": "odd" if head else "root", "upos": "X", "lemma": "x y"}
            ]
        )
        [proposal] = parser.parse([sentence])
        assert is_tree(proposal.head)
        for column in ANNOTATIONS:
            pairs = zip(sentence.confirmed(column), getattr(proposal, column), strict=True)
            assert all(wanted in (None, "_", str(got)) for wanted, got in pairs)
        assert [head == 0 for head in proposal.head] == [relation == "root" for relation in proposal.deprel]


def test_contradictory_heads_still_give_a_tree(parser):
    rng = random.Random(0)
    for gold in toy.treebank(100, seed=4):
        sentence = gold.with_words(
            w.with_cells(head=str(rng.randrange(len(gold.words) + 3))) for w in gold.words
        )
        assert is_tree(parser.parse([sentence])[0].head)


def test_a_confirmed_tag_is_evidence_for_the_other_columns(parser):
    sentence = of_forms(["Kibeo", "tumeis", "dupeon", "."])
    assert parser.parse([sentence])[0].xpos[2] == "nou"
    [proposal] = parser.parse([sentence.with_words([sentence.words[2].with_cells(xpos="ver")])])
    assert (proposal.upos[2], proposal.feats[2]) == ("VERB", "Tense=Past")


def test_blank_features_beside_a_confirmed_tag_are_no_constraint(parser):
    sentence = of_forms(["Kibeo", "tumeis", "."])
    [proposal] = parser.parse([sentence.with_words([sentence.words[0].with_cells(upos="NOUN")])])
    assert proposal.feats[0] == "Case=Nom"


def test_odd_sentences_are_answered_in_place(parser):
    odd = of_forms(["", " ", "𝔘\u200d", "_", "a" * 5000, "İ"])
    empty, long, longest, strange = parser.parse(
        [Sentence(), of_forms(["za"] * 501), of_forms(["za"] * 500), odd]
    )
    assert empty.head is None and long.head is None
    assert "501 words" in long.note
    assert is_tree(longest.head) and is_tree(strange.head)
    assert all(lemma.strip() for lemma in strange.lemma)
    assert parser.parse([]) == []


@pytest.mark.parametrize("name", ["mst", "transition"])
def test_odds_favour_the_parse_and_follow_a_correction(name):
    parser, sentence = load(name), of_forms(["Kibeo", "tumeis", "dupeon", "."])
    [odds], [proposal] = parser.weigh([sentence]), parser.parse([sentence])
    assert [sum(one.probability for one in word.readings) for word in odds] == pytest.approx(
        [1] * 4, abs=0.02
    )
    assert [word.readings[0][:2] for word in odds] == list(zip(proposal.head, proposal.deprel, strict=True))
    assert [max(word.upos, key=word.upos.get) for word in odds] == proposal.upos
    corrected = sentence.with_words([sentence.words[2].with_cells(head="1")])
    assert {one.head for one in parser.weigh([corrected])[0][2].readings} == {1}


def edited(files, change):
    description = json.loads(files[DESCRIPTION])
    change(description)
    return {**files, DESCRIPTION: json.dumps(description).encode()}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda files: {**files, WEIGHTS: files[WEIGHTS][:-9]}, "damaged"),
        (lambda files: {**files, WEIGHTS: files[WEIGHTS][:-99] + b"\xff" * 99}, "damaged"),
        (lambda files: {**files, DESCRIPTION: b"[]"}, "damaged"),
        (lambda files: {DESCRIPTION: files[DESCRIPTION]}, "damaged.*weights.safetensors"),
        (lambda files: edited(files, lambda d: d["parts"]["network"]["features"].pop()), "damaged"),
        (lambda files: edited(files, lambda d: d["parts"]["lemmas"].append([1, 2])), "damaged"),
        (lambda files: edited(files, lambda d: d.update(format=99)), "newer"),
        (lambda files: edited(files, lambda d: d.update(kind="span")), "for the span parser"),
    ],
)
def test_a_model_that_cannot_be_used_says_why(damage, message):
    with pytest.raises(ParserError, match=message):
        toy.PLUGINS["mst"].load(ParserSetup(damage(toy.model("mst", None).files)))


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("mst", {"beam": "2"}, "no setting 'beam'. The settings are decoder"),
        ("mst", {"decoder": "best"}, "one of eisner, cle"),
        ("transition", {"beam": "0"}, "whole number from 1 to 64"),
        ("transition", {"beam": "wide"}, "whole number"),
    ],
)
def test_a_wrong_setting_is_refused(name, settings, message):
    with pytest.raises(ParserError, match=message):
        load(name, **settings)

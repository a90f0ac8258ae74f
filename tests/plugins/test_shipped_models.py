"""The English models, through the host, and the built-in parsers on real treebanks by the official scorer."""

import io
import json

import pytest
from udtools import udeval

from treewright import (
    Annotator,
    FillRules,
    ParserChoice,
    TrainingRequest,
    Treebank,
    read_conllu,
    read_text,
    train,
    write_conllu,
)


@pytest.fixture(scope="module", params=["mst", "transition"])
def english(request):
    return Annotator(ParserChoice(request.param))


def treebank(data, name):
    return list(read_conllu((data / "ud" / name).read_bytes()))


def official_scores(annotator, gold):
    parsed = [sentence for sentence, _ in annotator.annotate(gold, FillRules(overwrite=True))]
    sides = [io.StringIO(write_conllu(Treebank(side)).decode()) for side in (gold, parsed)]
    scores = udeval.evaluate(*(udeval.load_conllu(side, "", {}) for side in sides))
    return {name: 100 * score.f1 for name, score in scores.items()}


def test_raw_english_becomes_full_conllu(english):
    sentences = list(read_text(["The otters didn't catch any fish. Dr. Lin watched them."], english.split))
    first, second = (sentence for sentence, _ in english.annotate(sentences))
    assert [word.form for word in second.words] == ["Dr.", "Lin", "watched", "them", "."]
    assert first.tokens[2].row.form == "didn't"
    assert [(word.lemma, word.upos, word.head, word.deprel) for word in first.words] == [
        ("the", "DET", "2", "det"),
        ("otter", "NOUN", "5", "nsubj"),
        ("do", "AUX", "5", "aux"),
        ("not", "PART", "5", "advmod"),
        ("catch", "VERB", "0", "root"),
        ("any", "DET", "7", "det"),
        ("fish", "NOUN", "5", "obj"),
        (".", "PUNCT", "5", "punct"),
    ]
    assert (first.words[1].xpos, first.words[1].feats) == ("NNS", "Number=Plur")


def test_a_confirmed_relation_draws_the_word_to_a_head_that_suits_it():
    annotator = Annotator(ParserChoice("mst"))
    [sentence] = read_text(["Scientists count whales from space."], annotator.split)
    labelled = [sentence.with_words([sentence.words[4].with_cells(deprel=name)]) for name in ("obl", "nmod")]
    assert [parsed.words[4].head for parsed, _ in annotator.annotate(labelled)] == ["2", "3"]


def test_a_shipped_model_is_small_and_scores_what_its_manifest_says(english, data):
    folder = english.info.default_model
    assert sum(path.stat().st_size for path in folder.iterdir()) < 20_000_000
    claimed = json.loads((folder / "model.json").read_bytes())["scores"]
    measured = official_scores(english, treebank(data, "en_ewt/dev.conllu"))
    for name in ("UPOS", "XPOS", "UAS", "LAS"):
        assert measured[name] == pytest.approx(claimed[name], abs=0.1)


def test_thirty_real_sentences_beat_attaching_each_word_to_its_neighbour(tmp_path, data):
    train(TrainingRequest(treebank(data, "mr_ufal/train.conllu")[:30], tmp_path))
    gold = treebank(data, "mr_ufal/dev.conllu")
    heads = [head - position for sentence in gold for position, head in enumerate(sentence.heads, 1)]
    neighbour_baseline = 100 * max(heads.count(1), heads.count(-1)) / len(heads)
    assert (
        official_scores(Annotator(ParserChoice(model=str(tmp_path))), gold)["UAS"] > neighbour_baseline + 10
    )

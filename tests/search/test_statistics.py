"""Statistics against counts made with the conllu library, and against the definitions."""

import json
import random
from collections import Counter

import conllu
import pytest

import treewright
from support import CASES, case, run, sentence
from treewright import Treebank, TreewrightError
from treewright.search.query import compile_query
from treewright.search.statistics import statistics
from treewright.search.statistics_report import TOPICS, statistics_text


def is_non_projective(heads, word):
    def dominates(upper, lower):
        return lower == upper or (lower != 0 and dominates(upper, heads[lower - 1]))

    head = heads[word - 1]
    return not all(dominates(head, between) for between in range(min(head, word) + 1, max(head, word)))


def test_a_real_treebank_agrees_with_the_conllu_library(data):
    path = data / "ud/he_iahltknesset/test.conllu"
    found, lists = statistics(treewright.read(path)), conllu.parse(path.read_text("utf-8"))
    trees = [[token for token in tokens if isinstance(token["id"], int)] for tokens in lists]
    words = [word for tree in trees for word in tree]
    ranges = [token["id"] for tokens in lists for token in tokens if not isinstance(token["id"], int)]
    assert (found.sentences, found.words, found.multiword_tokens) == (len(trees), len(words), len(ranges))
    assert found.tokens == len(words) - sum(last - first for first, _, last in ranges)
    assert found.documents == sum("newdoc id" in tokens.metadata for tokens in lists)
    assert found.upos == Counter(word["upos"] for word in words)
    assert found.relations == Counter(word["deprel"] for word in words)
    assert found.features == Counter(f"{k}={v}" for word in words for k, v in (word["feats"] or {}).items())
    assert found.lengths == Counter(map(len, trees))
    assert found.distances == Counter(abs(word["id"] - word["head"]) for word in words if word["head"])
    assert found.non_projective_relations == Counter(
        word["deprel"]
        for tree in trees
        for word in tree
        if is_non_projective([w["head"] for w in tree], word["id"])
    )


def test_non_projective_arcs_are_those_of_the_definition():
    rng, sentences, expected, trees = random.Random(5), [], Counter(), 0
    for number in range(400):
        order = rng.sample(range(1, (size := rng.randint(1, 14)) + 1), size)
        heads = [0] * size
        for place, word in enumerate(order[1:], 1):
            heads[word - 1] = order[rng.randrange(max(place - rng.choice([1, 20]), 0), place)]
        sentences.append(sentence(" ".join(f"w//{head}/r{number}-{n}" for n, head in enumerate(heads, 1))))
        crossing = [f"r{number}-{word}" for word in order if is_non_projective(heads, word)]
        expected.update(crossing)
        trees += bool(crossing)
    found = statistics([*sentences, sentence("a//2/dep b//1/dep c//1/dep"), sentence("a b//0/root")])
    assert (found.non_projective_relations, found.non_projective_trees, found.trees) == (expected, trees, 400)


def test_every_case_is_counted_as_its_sentences_are():
    for path in [*CASES.glob("*.conllu*"), *CASES.glob("br_*")]:
        try:
            treebank = treewright.read(path)
        except TreewrightError:
            continue
        found = statistics(treebank)
        assert found.words == sum(len(one.words) for one in treebank), path.name
        assert found.empty_nodes == sum(len(one.nodes) - len(one.words) for one in treebank), path.name
        assert path.stem == "mwt_bad_range" or found.tokens == sum(len(one.tokens) for one in treebank), (
            path.name
        )
        assert "Sentences" in statistics_text({path.name: found})


def test_edits_and_suggestions_are_counted():
    treebank = treewright.read(case("plain"))
    marked = treewright.edits.as_suggestions(treewright.read(case("mwt"))[0], "a parser")
    treebank.apply(treebank.splice_for(0, 1, [marked, marked]))
    found = statistics(treebank)
    assert found == statistics(Treebank(list(treebank)))
    assert (found.sentences, found.suggested, found.multiword_tokens) == (3, 2, 2)


def test_phrases_are_counted_by_category(tmp_path):
    (path := tmp_path / "a.mrg").write_text(
        "( (S (NP-SBJ-1 (NN a)) (VP (VB b) (NP (-NONE- *-1)))))\n(ROOT (NP (NN c)))"
    )
    found = statistics(treewright.read(path))
    assert (found.phrases, found.phrase_trees, found.words) == (Counter(NP=3, S=1, VP=1), 2, 3)


@pytest.mark.parametrize("name", ["feats_layered", "plain", "br_traces"])
def test_each_bar_leads_to_a_query_with_as_many_matches(name):
    found = statistics(treebank := treewright.read(case(name)))
    bars = [
        (topic.query(label), n) for topic in TOPICS if topic.query for label, n in topic.counts(found).items()
    ]
    assert bars
    assert [(query, len(compile_query(query).find(treebank))) for query, _ in bars] == bars


def test_the_command_has_a_column_for_each_file():
    files = case("plain"), case("mwt")
    words = [sum(len(one.words) for one in treewright.read(path)) for path in files]
    lines = [line.split() for line in run("stats", *files).stdout.splitlines()]
    assert lines[0] == ["plain.conllu", "mwt.conllu", "All"]
    assert ["Words", *map(str, [*words, sum(words)])] in lines
    counts = json.loads(run("stats", *files, "--json").stdout)
    assert (counts["words"], counts["files"]["mwt.conllu"]["words"]) == (sum(words), words[1])

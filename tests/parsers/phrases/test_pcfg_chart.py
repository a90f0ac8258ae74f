"""CKY, the k best trees and inside-outside, against a list of every tree."""

import itertools
import math
import random
from collections import Counter
from functools import cache

import pytest

from parsers.phrases.toy_trees import given, random_phrases
from treewright import Phrase
from treewright_parsers.phrases.parser import Job
from treewright_parsers.phrases.pcfg.grammar import Production, Terminal
from treewright_parsers.phrases.pcfg.notation import read_productions, write_productions
from treewright_parsers.phrases.pcfg.parser import PcfgParser

CATEGORIES, TAGS = ["S", "A", "B"], ["T", "U"]
NO_PRUNING = {"beam": "1000"}


def random_grammar(rng, notes=("",)):
    """With long rules, words inside rules, and unary rules that go round in circles."""
    phrasal = [category + note for category in CATEGORIES for note in notes]
    rules = {("S", ("T", "S")), ("S", ("T",))}
    for parent in phrasal:
        for size in (1, 2, 3):
            choices = [*phrasal, *TAGS, *[Terminal("x")] * (size > 1)]
            rules.add((parent, tuple(rng.choice(choices) for _ in range(size))))
    rules |= {(tag, (Terminal(word),)) for tag in TAGS for word in "xy"}
    weighted = [Production(*rule, rng.uniform(0.1, 1)) for rule in sorted(rules, key=str)]
    return "%start S\n" + write_productions(weighted)


def every_derivation(text, forms):
    """Each as its probability, its phrases and its tags."""
    rules = read_productions(text)

    @cache
    def derive(symbol, start, stop, above=()):
        if isinstance(symbol, Terminal):
            return [(1.0, (), (None,))] if forms[start:stop] == [symbol.word] else []
        found = []
        for parent, children, probability in rules:
            if parent != symbol or symbol in above:
                continue
            if symbol in TAGS:
                found += [(probability, (), (symbol,)) for _ in derive(children[0], start, stop)]
                continue
            chain = (*above, symbol) if len(children) == 1 else ()
            for cuts in itertools.combinations(range(start + 1, stop), len(children) - 1):
                spans = itertools.pairwise([start, *cuts, stop])
                parts = [derive(child, *span, chain) for child, span in zip(children, spans, strict=True)]
                for chosen in itertools.product(*parts):
                    weights, phrases, tags = zip(*chosen, strict=True)
                    own = Phrase(symbol.partition("^")[0], start, stop)
                    found.append((probability * math.prod(weights), sum(phrases, (own,)), sum(tags, ())))
        return found

    return derive("S", 0, len(forms))


def agree(parser, sentence, derivations):
    forest = parser.parsed(Job.of(sentence)).forest
    total = sum(weight for weight, _, _ in derivations)
    assert forest.log_total() == pytest.approx(math.log(total))

    best_of = {
        (phrases, tags): weight / total for weight, phrases, tags in sorted(derivations, key=lambda d: d[0])
    }
    ranked = forest.k_best(30)
    assert [probability for probability, _ in ranked] == pytest.approx(sorted(best_of.values())[::-1][:30])
    assert all(best_of[analysis] == pytest.approx(probability) for probability, analysis in ranked)
    assert best_of[forest.best()] == pytest.approx(max(best_of.values()))

    expected = Counter()
    for weight, phrases, _ in derivations:
        expected.update(dict.fromkeys(phrases, weight / total))
    assert parser.phrase_probabilities(sentence) == pytest.approx(dict(expected))


@pytest.mark.parametrize("notes", [("",), ("", "^x")], ids=["plain", "annotated"])
@pytest.mark.parametrize("seed", range(12))
def test_the_chart_holds_exactly_the_grammars_trees(seed, notes):
    rng = random.Random(seed)
    text = random_grammar(rng, notes)
    parser = PcfgParser.from_text(text, NO_PRUNING)
    for length in range(1, 6):
        forms = rng.choices("xy", k=length)
        agree(parser, given(" ".join(forms)), every_derivation(text, forms))


@pytest.mark.parametrize("seed", range(20))
def test_with_constraints_it_holds_exactly_the_trees_that_keep_them(seed):
    rng = random.Random(seed)
    text, forms = random_grammar(rng), rng.choices("xy", k=5)
    derivations = every_derivation(text, forms)
    _, witness, tags = rng.choice(derivations)
    kept = [rng.choice(witness)]
    rejected = {phrase for phrase in random_phrases(rng, 0, 5, CATEGORIES) if phrase not in witness}
    tagged = {word: tag for word, tag in enumerate(tags) if tag and rng.random() < 0.3}
    allowed = [
        (weight, phrases, tags)
        for weight, phrases, tags in derivations
        if kept[0] in phrases
        and rejected.isdisjoint(phrases)
        and all(tags[w] == t for w, t in tagged.items())
    ]
    agree(PcfgParser.from_text(text, NO_PRUNING), given(" ".join(forms), kept, rejected, tagged), allowed)


@pytest.mark.parametrize("seed", range(8))
def test_without_annotations_the_narrowest_beam_still_finds_the_best_tree(seed):
    rng = random.Random(seed)
    text, forms = random_grammar(rng), rng.choices("xy", k=5)
    forest = PcfgParser.from_text(text, {"beam": "1"}).parsed(Job.of(given(" ".join(forms)))).forest
    best = max(weight for weight, _, _ in every_derivation(text, forms))
    assert next(forest.derivations())[0] == pytest.approx(math.log(best))

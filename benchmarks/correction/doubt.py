"""How well the parser knows its errors, what an audit finds, and whether choosing sentences by doubt pays.

python benchmarks/correction/doubt.py errors [MODEL]
python benchmarks/correction/doubt.py audit
python benchmarks/correction/doubt.py choosing
"""

import random
import statistics
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))

import numpy as np

import treewright
from common import bare, small_model, treebank
from treewright.assist.audit import audit
from treewright.assist.contest import attachment_score
from treewright.assist.doubt import DOUBTFUL, by_lesson, chance_of_arc, other_readings

BUDGETS = (500, 1000, 2000, 4000, 8000)
SEEDS = (0, 1, 2)


def report_errors(name: str, model: Path | None) -> None:
    annotator, gold = (
        treewright.Annotator(treewright.ParserChoice(None, model and str(model))),
        treebank(name, "test"),
    )
    parsed = [found.sentence for found in annotator.annotate(list(map(bare, gold)))]
    rows = []
    for right, ours, odds in zip(gold, parsed, annotator.weigh(parsed), strict=True):
        for index, (word, head) in enumerate(zip(ours.words, ours.heads, strict=True)):
            wanted = right.heads[index], right.words[index].deprel
            of_head = sum(one.probability for one in odds[index].readings if one.head == head)
            is_offered = wanted in [one[:2] for one in other_readings(ours, odds, index)[:3]]
            rows.append(
                (
                    chance_of_arc(ours, odds, index),
                    (head, word.deprel) != wanted,
                    of_head,
                    head != wanted[0],
                    is_offered,
                )
            )
    chance, wrong, of_head, wrong_head, offered = np.array(rows).T

    def in_fifth(chances: np.ndarray, errors: np.ndarray) -> float:
        return errors[chances.argsort(kind="stable")[: len(rows) // 5]].sum() / errors.sum()

    bins = np.minimum(chance * 10, 9).astype(int)
    calibration = np.abs(np.bincount(bins, chance - (1 - wrong))).sum() / len(rows)
    marked = chance < DOUBTFUL
    print(
        f"{name}: {wrong.mean():.1%} of the words have a wrong head or relation. The most doubtful fifth holds "
        f"{in_fifth(chance, wrong):.1%} of those (target 75% on EWT), and by heads alone, "
        f"{in_fifth(of_head, wrong_head):.1%}. Calibration error {100 * calibration:.1f} points (target 3). "
        f"{marked.mean():.0%} are marked, and {wrong[marked].mean():.0%} of those are wrong. "
        f"The right reading is among the three offered for {offered.sum() / wrong.sum():.0%} of the errors."
    )


def report_audit(name: str) -> None:
    """One sentence in five gets one word moved to its grandparent, or given another word's relation."""
    trees, rng, planted = treebank(name, "train")[:1000], random.Random(0), set()
    for place in range(0, len(trees), 5):
        one = trees[place]
        if deep := [word for word in one.words if word.head != "0" and one.row(word.head).head != "0"]:
            word = rng.choice(deep)
            others = sorted({other.deprel for other in one.words} - {word.deprel, "root"})
            is_moved = rng.random() < 0.5 or not others
            cells = {"head": one.row(word.head).head} if is_moved else {"deprel": rng.choice(others)}
            trees[place] = one.with_words([word.with_cells(**cells)])
            planted.add((place, word.id))
    found = [(one.place, one.node) in planted for one in audit(trees)]
    words = sum(len(one.words) for one in trees)
    print(
        f"{name}: {len(planted)} errors planted in {words:,} words. The audit lists {len(found)} words, with "
        f"{sum(found)} of the errors, and {sum(found[:50])} among its first 50."
    )


def curve(name: str, seed: int, chooses: bool) -> list[float]:
    """LAS of the perceptron at each budget. The order is worked out anew after each 250 words or quarter more."""
    pool, test = treebank(name, "train")[:1200], treebank(name, "test")[:400]
    random.Random(seed).shuffle(pool)
    learner = treewright.Annotator(treewright.ParserChoice("perceptron", is_empty=True))
    learnt, words, scores = 0, 0, []
    for budget in BUDGETS:
        while words < budget:
            if chooses and learnt:
                pool = [pool[index] for index in by_lesson(learner.doubts(list(map(bare, pool))))]
            stop = min(budget, words + max(250, words // 4))
            while words < stop:
                learner.learn({learnt: (lesson := pool.pop(0))})
                learnt, words = learnt + 1, words + len(lesson.words)
        scores.append(attachment_score(learner, test))
    return scores


def report_choosing(name: str) -> None:
    print(name, *(f"{budget:,} words" for budget in BUDGETS), sep=" | ")
    for title, chooses in (("at random", False), ("chosen", True)):
        runs = zip(*(curve(name, seed, chooses) for seed in SEEDS), strict=True)
        print(title, *(f"{statistics.mean(scores):.1f}" for scores in runs), sep=" | ", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["errors", model]:
            report_errors("en_ewt", Path(model))
        case ["errors"]:
            report_errors("en_ewt", None)
            for name in ("wo_wtb", "gl_treegal"):
                report_errors(name, small_model(name))
        case ["audit" | "choosing" as what]:
            for name in ("en_ewt", "wo_wtb"):
                (report_audit if what == "audit" else report_choosing)(name)
        case _:
            sys.exit(__doc__)

"""Every tree over a few words, and random ones over more: independent answers for decoders and oracles."""

import itertools
import random
from functools import cache

import numpy as np

from treewright import is_tree


def is_projective(heads) -> bool:
    arcs = [sorted(arc) for arc in enumerate(heads, 1)]
    return not any(a < c < b < d for (a, b), (c, d) in itertools.permutations(arcs, 2))


@cache
def all_trees(words: int, projective: bool = False) -> np.ndarray:
    trees = filter(is_tree, itertools.product(range(words + 1), repeat=words))
    return np.array([tree for tree in trees if is_projective(tree) or not projective])


def tree_scores(scores: np.ndarray, trees: np.ndarray) -> np.ndarray:
    return scores[np.arange(len(scores)), trees].sum(axis=-1)


def random_tree(words: int, rng: random.Random) -> list[int]:
    order = rng.sample(range(1, words + 1), words)
    heads = {word: rng.choice(order[:place]) if place else 0 for place, word in enumerate(order)}
    return [heads[word] for word in range(1, words + 1)]

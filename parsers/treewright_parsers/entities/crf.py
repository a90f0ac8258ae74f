"""A linear-chain conditional random field (Lafferty, McCallum and Pereira 2001).

    score(tags) = sum over i of emissions[i, tags[i]] + transitions[tags[i - 1], tags[i]]

Tag 0 also stands before the first word and after the last. Arrays are indexed by sentence, word and tag.
"""

import numpy as np
import torch
from torch import Tensor

from ..arrays import Floats, Ints


def path_scores(emissions: Tensor, transitions: Tensor, tags: Tensor, is_word: Tensor) -> Tensor:
    tags = torch.nn.functional.pad(tags * is_word, (1, 1))
    emitted = emissions.gather(2, tags[:, 1:-1, None])[..., 0] * is_word
    has_step = torch.nn.functional.pad(is_word, (1, 0), value=True)
    return emitted.sum(1) + (transitions[tags[:, :-1], tags[:, 1:]] * has_step).sum(1)


def log_partition(emissions: Tensor, transitions: Tensor, is_word: Tensor) -> Tensor:
    """The forward algorithm. It rescales at each word, so that a step is one product of matrices."""
    peaks = emissions.detach().amax(2, keepdim=True)
    weights, steps = (emissions - peaks).double().exp(), transitions.double().exp()
    reached, totals, states = steps[:1], [], []
    for weight in weights.unbind(1):
        state = reached * weight
        totals.append(total := state.sum(1, keepdim=True))
        states.append(reached := (state / total) @ steps)
    last = torch.stack(states, 1)[torch.arange(len(is_word)), is_word.sum(1) - 1, 0]
    return (((torch.cat(totals, 1).log() + peaks[..., 0]) * is_word).sum(1) + last.log()).float()


def viterbi(emissions: Floats, transitions: Floats, lengths: Ints) -> Ints:
    """Each sentence's best tags, with 0 beyond its end."""
    sentences, words, _ = emissions.shape
    best = np.empty_like(emissions)
    best[:, 0] = transitions[0] + emissions[:, 0]
    for word in range(1, words):
        best[:, word] = (best[:, word - 1, :, None] + transitions).max(1) + emissions[:, word]
    tags = np.zeros((sentences, words + 1), np.int64)
    for word in reversed(range(words)):
        tags[:, word] = (best[:, word] + transitions.T[tags[:, word + 1]]).argmax(1) * (word < lengths)
    return tags[:, :-1]

"""The `transition` parser, which can show its steps."""

from collections.abc import Sequence

import torch

from treewright.treebank import BLANK, Arc, DerivationStep, ParserError, Sentence

from ..arrays import Ints
from ..dependency.parser import DependencyParser
from .network import TransitionNetwork
from .systems import (
    ACTION_NAMES,
    COUNTERS,
    DEPTH,
    LEFT_ARC,
    NEXT,
    NOBODY,
    RIGHT_ARC,
    STACK,
    WORDS,
    apply,
    arc_of,
    focus,
    initial_state,
)


def _step(state: Ints, arcs: Sequence[Arc], action: str) -> DerivationStep:
    counters, front = state[COUNTERS].tolist(), focus(state)[2]
    buffer = () if front == NOBODY else (front, *range(max(front + 1, counters[NEXT]), counters[WORDS] + 1))
    return DerivationStep(tuple(state[STACK, : counters[DEPTH]].tolist()), buffer, tuple(arcs), action)


class TransitionParser(DependencyParser):
    network_type = TransitionNetwork
    network: TransitionNetwork

    @torch.inference_mode()
    def derive(self, sentence: Sentence) -> list[DerivationStep]:
        """After the system's own actions, REATTACH steps put in any crossing arcs."""
        [proposal] = self.parse([sentence])
        if proposal.head is None:
            raise ParserError(proposal.note or "This sentence has no words.")
        relations = proposal.deprel or [BLANK] * len(proposal.head)
        table, trees = self.read([sentence])
        [(_, actions)] = self.network.derivations(self.network.states(table, trees), trees)

        state = initial_state(self.network.system, len(relations))
        steps, arcs = [], list[Arc]()
        for action in actions.tolist():
            if action in (LEFT_ARC, RIGHT_ARC):
                head, word = arc_of(state, action)
                steps.append(_step(state, arcs, f"{ACTION_NAMES[action]} {relations[word - 1]}"))
                arcs.append(Arc(head, word, relations[word - 1]))
            else:
                steps.append(_step(state, arcs, ACTION_NAMES[action]))
            apply(state, action)
        for index, arc in enumerate(arcs):
            if (head := proposal.head[arc.dependent - 1]) != arc.head:
                steps.append(_step(state, arcs, f"REATTACH {arc.dependent} to {head}"))
                arcs[index] = arc._replace(head=head)
        return [*steps, _step(state, arcs, "")]

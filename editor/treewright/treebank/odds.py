"""How sure a parser is of each word, and what else it considered."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Reading(NamedTuple):
    """A word's head, as a position, with its relation."""

    head: int
    deprel: str
    probability: float


class WordOdds(NamedTuple):
    """Among the analyses that keep what people have confirmed. What is all but ruled out is left out."""

    #: Likeliest first.
    readings: Sequence[Reading]
    #: The probability of each UPOS; empty if the parser gives none.
    upos: Mapping[str, float] = {}

    def of_reading(self, head: int | None, deprel: str) -> float:
        return sum(one.probability for one in self.readings if one.head == head and one.deprel == deprel)


#: One for each word; empty where the parser has no opinion of the sentence.
Odds = Sequence[WordOdds]

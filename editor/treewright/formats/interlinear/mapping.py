"""Which tier is what, and the rules for what a word tier holds besides words."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from .transcript import Transcript


class Role(StrEnum):
    SENTENCE = "sentence"
    WORD = "word"
    MORPHEME = "morpheme"
    GLOSS = "gloss"
    TRANSLATION = "translation"
    POS = "pos"
    LEMMA = "lemma"
    ID = "id"
    SPEAKER = "speaker"
    #: Kept under the tier's name, in a comment or in MISC.
    KEEP = "keep"
    SKIP = "skip"


class Rule(NamedTuple):
    title: str
    #: The values with their titles, the default first. With none, it takes forms, in which `*` stands for anything.
    choices: Mapping[str, str] = {}


RULES = {
    "markers": Rule("Markers"),
    "zeros": Rule("Zeros"),
    "zeros-as": Rule(
        "A zero is", {"note": "a note, like a marker", "empty": "an empty node", "word": "a word"}
    ),
    "clitics": Rule(
        "A clitic (=) is",
        {
            "multiword": "a word in its host's token",
            "separate": "a token of its own",
            "joined": "a part of its host",
        },
    ),
    "segmented": Rule("Hyphens in words", {"no": "are spelling", "yes": "divide morphemes"}),
    "features": Rule("Glosses", {"yes": "suggest features", "no": "are only shown"}),
}


@dataclass(frozen=True)
class TierMapping:
    #: By tier.
    roles: Mapping[str, Role]
    #: A value for each of `RULES`.
    rules: Mapping[str, str]

    def tiers(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]

    def levels(self, transcript: Transcript, *roles: Role) -> set[str]:
        return {transcript.tiers[name].level for name in self.tiers(*roles)}

    def __str__(self) -> str:
        return ", ".join(f"{name}={role}" for name, role in self.roles.items())

"""The `pcfg` parser, for a grammar that was learnt or one that a linguist wrote."""

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from treewright.treebank import ParserError, Proposal

from ...model_files import Stored, pack, unpacked
from ...settings import between, check_names, one_of, with_settings
from ..forest import Forest
from ..parser import Job, Parsed, PhraseParser
from .chart import fill_chart
from .grammar import Grammar, Production
from .head_model import HeadCounts, HeadModel
from .lexicalisation import lexicalised
from .normal_form import normal_form
from .notation import read_productions, write_productions
from .tables import Tables

KIND = "pcfg"
#: In words, or fewer if the coarse chart would have more than `_MOST_ENTRIES`.
LONGEST_SENTENCE = 200
_MOST_ENTRIES = 10_000_000
_MOST_WORDS_NAMED = 5


@dataclass(frozen=True)
class Search:
    lexicalised: str = one_of("no", "yes")
    #: As a natural logarithm: how much less likely than the best tree a coarse one may be.
    beam: float = between(1, 1000, 9.0)


class Attempt(NamedTuple):
    tables: Tables
    #: Whether the grammar itself must give confirmed phrases their labels.
    keeps_labels: bool
    note: str


class PcfgParser(PhraseParser):
    def __init__(
        self,
        grammar: Grammar,
        search: Search,
        head_counts: HeadCounts | None = None,
        written: Sequence[Production] = (),
    ) -> None:
        """`written` is the grammar as its author gave it."""
        self.grammar, self._search, self._head_counts, self._written = grammar, search, head_counts, written
        self._tables = Tables(grammar)
        self.longest = min(
            LONGEST_SENTENCE, math.isqrt(2 * _MOST_ENTRIES // len(self._tables.coarse.by_left))
        )
        self._heads = None
        if search.lexicalised == "yes":
            if head_counts is None:
                raise ParserError("Only a grammar that was learnt from trees can be lexicalised.")
            self._heads = HeadModel(grammar, head_counts)

    @classmethod
    def load(cls, files: Mapping[str, bytes], settings: Mapping[str, str]) -> Self:
        check_names(settings, Search())
        with unpacked(KIND, files) as parts:
            grammar = Grammar.restore(parts["grammar"])
            search = with_settings(Search(), {**parts["search"].description, **settings})
            heads = HeadCounts.restore(parts["heads"], grammar) if "heads" in parts else None
            return cls(grammar, search, heads)

    @classmethod
    def from_text(cls, text: str, settings: Mapping[str, str], source: str = "The grammar") -> Self:
        """From NLTK's notation. `source` names the text in messages."""
        check_names(settings, Search())
        productions = read_productions(text, source)
        return cls(normal_form(productions), with_settings(Search(), settings), written=productions)

    def files(self) -> dict[str, bytes]:
        parts = {"grammar": self.grammar.stored(), "search": Stored(dataclasses.asdict(self._search))}
        return pack(KIND, parts | ({"heads": self._head_counts.stored()} if self._head_counts else {}))

    def describe(self) -> str:
        """The grammar in NLTK's notation, without lexicalisation."""
        return write_productions(self._written or self.grammar.productions())

    @cached_property
    def _coarse_tables(self) -> Tables:
        has_annotations = len(self.grammar.projection.symbols) < len(self.grammar.symbols)
        return Tables(self.grammar.coarse()) if has_annotations else self._tables

    @cached_property
    def _tables_for_pieces(self) -> Tables:
        return Tables(self._coarse_tables.grammar, in_pieces=True)

    def _attempts(self, job: Job, lacking: Sequence[str]) -> Iterator[Attempt]:
        """Each asks less of a tree than the one before."""
        if not lacking:
            yield Attempt(self._tables, True, "")
            if self._coarse_tables is not self._tables:
                note = "The grammar has no tree for this sentence, so its annotations were set aside."
                yield Attempt(self._coarse_tables, True, note)
            if any(demand.kept for demand in job.constraints.demands.values()):
                note = "The grammar has no tree with the confirmed labels, so only their brackets guided it."
                yield Attempt(self._coarse_tables, False, note)
        named = ", ".join(f"“{form}”" for form in list(dict.fromkeys(lacking))[:_MOST_WORDS_NAMED])
        cause = f"The grammar lacks {named}" if named else "The grammar has no tree for the whole sentence"
        yield Attempt(self._tables_for_pieces, False, f"{cause}, so this is the best partial analysis.")

    def parsed(self, job: Job) -> Parsed:
        terminals = self._tables.terminals_of(job.forms)
        words = self._tables.words(terminals, job.constraints.tags)
        lacking = [job.forms[word] for word in np.flatnonzero(np.diff(words.firsts) == 0).tolist()]
        for tables, keeps_labels, note in self._attempts(job, lacking):
            if tables is not self._tables:
                words = tables.words(terminals, job.constraints.tags)
            permits = tables.permits(job.constraints, keeps_labels)
            if chart := fill_chart(tables, words, permits, self._search.beam):
                heads = None if note else self._heads
                return Parsed(lexicalised(chart, terminals, heads) if heads else chart.forest, note)
        return Parsed(Forest.flat(len(job.forms)), "Not parsed: the grammar gives it too many analyses.")

    def propose(self, jobs: Sequence[Job]) -> list[Proposal]:
        proposals = []
        for job in jobs:
            forest, note = self.parsed(job)
            proposals.append(job.constraints.proposal(*forest.best(), note))
        return proposals

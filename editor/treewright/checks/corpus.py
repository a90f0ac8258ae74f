"""The problems of a whole treebank. What was found in a sentence is kept until the sentence changes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from treewright.formats.brackets import StoredTrees
from treewright.formats.conllu import StoredConllu
from treewright.formats.source import first_lines
from treewright.formats.stored import StoredSentences
from treewright.treebank import Sentence, Treebank, TreewrightError

from .examining import Batch, Examined, examine
from .file import frame_problems, separator_problems
from .problem import Problem, Severity
from .standard import Standard
from .traces import Findings, Found, problems_across

#: Like `map`, though it may work in other processes.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
#: Problems by the key of their sentence.
ByKey = dict[int, list[Problem]]

_BATCH = 400


def _item(treebank: Treebank, key: int) -> Sentence | bytes:
    stored = treebank.stored
    if key not in treebank.changed and isinstance(stored, StoredSentences) and stored.frame == treebank.frame:
        if isinstance(stored, StoredConllu):
            return stored.bytes_of(key, key + 1)
        if isinstance(stored, StoredTrees) and key not in stored.overlay:
            return stored.source(key).encode()
    return treebank.by_key(key)


def batch_of(treebank: Treebank, keys: Iterable[int], standard: Standard) -> Batch:
    return Batch(standard, treebank.frame, [_item(treebank, key) for key in keys])


def _compare(treebank: Treebank, findings: Mapping[int, Findings]) -> ByKey:
    traces, found = [findings[key].traces for key in treebank.keys], ByKey()
    for index, problem in problems_across(traces):
        found.setdefault(treebank.keys[index], []).append(problem)
    for index, one in enumerate(traces) if not treebank.frame.dialect else ():
        if one.is_unended and (problems := separator_problems(treebank, index)):
            found.setdefault(treebank.keys[index], []).extend(problems)
    return found


class CorpusCheck:
    """`run` does it all. The window takes the same steps one by one, with the slow ones in the background."""

    def __init__(self, treebank: Treebank, standard: Standard | None = None) -> None:
        self.treebank, self.standard = treebank, standard or Standard()
        self.failures: list[str] = []
        self._findings: dict[int, Findings] = {}
        # For an edited sentence, the version that was checked.
        self._versions: dict[int, Sentence | None] = {}
        self._faulty: set[int] = set()
        self._waiting = treebank.keys[::-1]
        self._across: ByKey = {}
        self._compared_keys: list[int] | None = None

    def is_checked(self, key: int) -> bool:
        return key in self._findings and self._versions.get(key) is self.treebank.changed.get(key)

    @property
    def left(self) -> int:
        """At most this many sentences wait."""
        return len(self._waiting)

    @property
    def is_complete(self) -> bool:
        return not self._waiting and self._compared_keys == self.treebank.keys

    def notice(self, keys: Iterable[int]) -> None:
        """These may have changed, and are next."""
        self._waiting += [key for key in keys if not self.is_checked(key)]

    def next_keys(self, most: int) -> list[int]:
        """They wait no longer: unless their findings are taken, they must be noticed again."""
        keys: dict[int, None] = {}
        while self._waiting and len(keys) < most:
            key = self._waiting.pop()
            if not self.is_checked(key) and self.treebank.index_of(key) is not None:
                keys[key] = None
        return list(keys)

    def versions(self, keys: Iterable[int]) -> dict[int, Sentence | None]:
        return {key: self.treebank.changed.get(key) for key in keys}

    def take(self, versions: Mapping[int, Sentence | None], examined: Examined) -> None:
        self.failures += [failure for failure in examined.failures if failure not in self.failures]
        for (key, version), findings in zip(versions.items(), examined.findings, strict=True):
            if key not in self._findings or self._findings[key].traces != findings.traces:
                self._compared_keys = None
                self._across.pop(key, None)
            self._findings[key] = findings
            (self._faulty.add if findings.problems else self._faulty.discard)(key)
            if version:
                self._versions[key] = version

    def comparison(self) -> Callable[[], ByKey]:
        """The checks that span sentences, as work for any thread. No sentence may be waiting."""
        return partial(_compare, self.treebank.snapshot(), self._findings.copy())

    def take_comparison(self, keys: list[int], found: ByKey) -> set[int]:
        """`keys` are the treebank's at the time. Returns those whose problems have changed."""
        changed = {
            key for key in self._across.keys() | found.keys() if self._across.get(key) != found.get(key)
        }
        self._compared_keys, self._across = keys, found
        return changed

    def run(self, mapper: Mapper = map) -> int:
        """Check what is new since the last run, and say how many sentences that was."""
        self.notice(self.treebank.changed)
        keys = self.next_keys(len(self.treebank) + 1)
        parts = [keys[start : start + _BATCH] for start in range(0, len(keys), _BATCH)]
        batches = (batch_of(self.treebank, part, self.standard) for part in parts)
        try:
            for part, examined in zip(parts, mapper(examine, batches), strict=True):
                self.take(self.versions(part), examined)
        finally:
            self.notice(keys)
        if not self.is_complete:
            self.take_comparison(self.treebank.keys.copy(), self.comparison()())
        return len(keys)

    def problems_of(self, key: int) -> list[Problem]:
        """With lines counted in the sentence. Nothing, if it has changed since it was checked."""
        return [*self._findings[key].problems, *self._across.get(key, ())] if self.is_checked(key) else []

    @property
    def faulty_keys(self) -> set[int]:
        """Of the sentences that may have problems. Some may be gone."""
        return self._faulty | self._across.keys()

    def found(self) -> Iterator[Found]:
        """Each problem after the index of its sentence, in order."""
        places = ((self.treebank.index_of(key), key) for key in self.faulty_keys)
        for index, key in sorted((index, key) for index, key in places if index is not None):
            yield from ((index, problem) for problem in self.problems_of(key))

    def problems(self) -> list[Problem]:
        """With the numbers of their lines in the file."""
        firsts = first_lines(self.treebank).tolist()
        return [
            *frame_problems(self.treebank),
            *(found.shifted(firsts[index]) for index, found in self.found()),
        ]

    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems() if problem.severity is Severity.ERROR]


def _checked(treebank: Treebank, standard: Standard | None, mapper: Mapper = map) -> CorpusCheck:
    check = CorpusCheck(treebank, standard)
    check.run(mapper)
    if check.failures:
        raise TreewrightError(check.failures[0])
    return check


def corpus_problems(treebank: Treebank, standard: Standard | None = None) -> list[Problem]:
    """Everything that the checks find, with the lines of the file as it would be saved."""
    return _checked(treebank, standard).problems()


def corpus_errors(treebank: Treebank, standard: Standard | None = None, mapper: Mapper = map) -> list[Found]:
    """What is wrong, and not just unfinished or odd: the index of a sentence, and a problem with the file's lines."""
    firsts = first_lines(treebank).tolist()
    found = _checked(treebank, standard, mapper).found()
    return [(index, one.shifted(firsts[index])) for index, one in found if one.severity is Severity.ERROR]

"""Finding, for the utterances that a treebank was made from, those of a corrected file."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher

from .stamps import Stamp

# The share of their words that two versions of an utterance have in common, at the least.
_ALIKE, _ALIKE_IF_NAMED_ALIKE = 0.5, 0.2
# How many utterances may have been cut up anew together, and how far a reworded one is looked for.
_REACH = 12

#: Indices of old and of new utterances.
Match = tuple[list[int], list[int]]


def likeness(old: Stamp, new: Stamp) -> float:
    return SequenceMatcher(None, old.forms, new.forms, autojunk=False).ratio()


class _Matcher:
    def __init__(self, olds: Sequence[Stamp], news: Sequence[Stamp]) -> None:
        self.olds, self.news = dict(enumerate(olds)), dict(enumerate(news))
        self.matches: list[Match] = []

    def _take(self, olds: Sequence[int], news: Sequence[int]) -> None:
        self.matches.append((list(olds), list(news)))
        for indices, left in ((olds, self.olds), (news, self.news)):
            for index in indices:
                del left[index]

    def by(
        self, key: Callable[[Stamp], Hashable], fits: Callable[[Stamp, Stamp], bool] = lambda *_: True
    ) -> None:
        waiting: dict[Hashable, deque[int]] = {}
        for index, new in self.news.items():
            waiting.setdefault(key(new), deque()).append(index)
        for index, old in list(self.olds.items()):
            if (queue := waiting.get(key(old))) and fits(old, self.news[queue[0]]):
                self._take([index], [queue.popleft()])

    def _same_words(self, old: int, new: int) -> tuple[range, range] | None:
        stops, forms = [old, new], [list[str](), list[str]()]
        for _ in range(_REACH):
            side = int(len(forms[1]) < len(forms[0]))
            if (stamp := (self.olds, self.news)[side].get(stops[side])) is None:
                break
            forms[side] += stamp.forms
            stops[side] += 1
            if forms[0] == forms[1]:
                return range(old, stops[0]), range(new, stops[1])
        return None

    def recut(self) -> None:
        """The same words, with other breaks between the utterances."""
        beginning: dict[str, deque[int]] = {}
        for index, new in self.news.items():
            beginning.setdefault(new.forms[0], deque()).append(index)
        for index, old in list(self.olds.items()):
            queue = beginning.get(old.forms[0], deque())
            while queue and queue[0] not in self.news:
                queue.popleft()
            runs = (self._same_words(index, start) for start, _ in zip(queue, range(_REACH), strict=False))
            if found := next(filter(None, runs), None):
                self._take(*found)

    def reworded(self) -> None:
        """Similar words, in the place where the old utterance's predecessor leads."""
        counterparts, after = {olds[-1]: news[-1] for olds, news in self.matches}, 0
        for index in sorted([*self.olds, *counterparts]):
            if index not in counterparts:
                near = [new for new in range(after, after + _REACH) if new in self.news]
                score, best = max(
                    ((likeness(self.olds[index], self.news[n]), -n) for n in near), default=(0, 0)
                )
                if score >= _ALIKE:
                    self._take([index], [-best])
                    counterparts[index] = -best
            after = counterparts.get(index, after - 1) + 1


def _key(stamp: Stamp) -> str:
    """Without the file's name, which a corrected copy need not have."""
    return stamp.name.partition("#")[2]


def _is_revision(old: Stamp, new: Stamp) -> bool:
    """Editors renumber annotations now and then, so one name is not enough."""
    has_same_comments = bool(old.comments) and old.comments == new.comments
    return has_same_comments or likeness(old, new) >= _ALIKE_IF_NAMED_ALIKE


def match_utterances(olds: Sequence[Stamp], news: Sequence[Stamp]) -> list[Match]:
    matcher = _Matcher(olds, news)
    matcher.by(lambda stamp: (stamp.forms, stamp.comments))
    matcher.by(lambda stamp: (stamp.forms, _key(stamp)))
    matcher.by(lambda stamp: stamp.forms)
    matcher.recut()
    matcher.by(_key, _is_revision)
    matcher.reworded()
    return matcher.matches

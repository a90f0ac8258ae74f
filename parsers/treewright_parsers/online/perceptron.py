"""An arc-factored parser trained by the averaged perceptron (Collins 2002), on the tags of the HMM.

A new sentence is learnt at once, among a few dozen earlier ones so that it does not crowd them out.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from treewright.treebank import BLANK, Proposal, Sentence

from ..arrays import Floats, Ints, ints
from ..confirmed import confirmed_values, written_values
from ..decoding.constraints import UNKNOWN, best_tree, is_root_relation, pins_of
from ..dependency.accuracy import bare, has_arcs, usable_sentences
from ..model_files import Stored, pack, unpacked
from ..neural.tagset import confirmed_tags, written_tags
from ..proposals import keeping_confirmed, parse_accepted, proposal_of
from ..weighing import Calibrator, Scores, Sharpness, Weighing, suiting_relations
from .arc_features import MOST_RELATIONS, SIZE, arc_scores, encoded, relation_scores, reward
from .hmm import HmmTagger

#: By how much the right arc, and the right relation, must win before an update is spared.
_MARGIN = 60.0
#: Divides the scores, so that calibration starts near its answer.
_SCALE = 25.0
_FACTORS = np.geomspace(0.25, 2.5, 13).round(2).tolist()
#: How often a new sentence is gone through, and how many earlier ones come between each time.
_PASSES, _REPLAYED = 5, 8
#: The share of a lesson's tags that each pass replaces by the tagger's own first guess.
_GUESSED = 0.6
_MOST_TO_CALIBRATE = 30
_IMPOSSIBLE = -1e4


class _Lesson(NamedTuple):
    sentence: Sentence
    #: With people's tags, and with those that the tagger gave it before it knew better.
    words: Ints
    guessed: Ints
    pins: Ints
    relations: Ints


class _Averaged:
    """Weights, and their mean over all steps so far (Daumé 2006)."""

    def __init__(self) -> None:
        self.now = np.zeros(SIZE + MOST_RELATIONS, np.float32)
        self._lateness, self.steps = np.zeros_like(self.now), 1

    def update(self, words: Ints, dependents: Ints, heads: Ints, offsets: Ints, amount: float) -> None:
        reward(words, dependents, heads, offsets, amount, self.now)
        reward(words, dependents, heads, offsets, amount * self.steps, self._lateness)

    def mean(self) -> Floats:
        return (self.now - self._lateness / np.float32(self.steps)) / np.float32(_SCALE)


class PerceptronParser(Weighing):
    kind = "perceptron"

    def __init__(self) -> None:
        self.tagger = HmmTagger()
        self.relation_names: list[str] = []
        self._arcs, self._relations = _Averaged(), _Averaged()
        self._lessons: dict[int, _Lesson] = {}
        self._calibrator, self._rng = Calibrator(_FACTORS, memory=0.97), np.random.default_rng(0)
        self.upos_names = [None]

    @classmethod
    def load(cls, files: Mapping[str, bytes]) -> Self:
        parser = cls()
        if files:
            with unpacked(cls.kind, files) as parts:
                described, arrays = parts["parser"]
                parser.tagger = HmmTagger.restore(parts["tagger"])
                parser.relation_names = list(map(str, described["relations"]))[:MOST_RELATIONS]
                parser.sharpness = Sharpness(*map(float, described["sharpness"]))
                for name, weights in (("arcs", parser._arcs), ("relations", parser._relations)):
                    weights.now[arrays[f"{name} at"]] = arrays[name] * _SCALE
            parser.upos_names = parser.tagger.tags or [None]
        return parser

    def files(self) -> dict[str, bytes]:
        arrays: dict[str, NDArray[Any]] = {}
        for name, weights in zip(("arcs", "relations"), self._means, strict=True):
            places = np.flatnonzero(weights).astype(np.int32)
            arrays |= {f"{name} at": places, name: weights[places]}
        described = {"relations": self.relation_names, "sharpness": self.sharpness}
        return pack(self.kind, {"parser": Stored(described, arrays), "tagger": self.tagger.stored()})

    @property
    def is_projective(self) -> bool:
        return True

    @cached_property
    def _means(self) -> tuple[Floats, Floats]:
        return self._arcs.mean(), self._relations.mean()

    def _numbers(self, relations: Sequence[str | None]) -> Ints:
        names = self.relation_names
        return ints([names.index(name) if name in names else UNKNOWN for name in relations])

    def _score_relations(self, words: Ints, weights: Floats, dependents: Ints, heads: Ints) -> Floats:
        scores = relation_scores(words, dependents, heads, weights, len(self.relation_names))
        if (is_root := np.array(list(map(is_root_relation, self.relation_names)))).any():
            scores[is_root != (heads == 0)[:, None]] = _IMPOSSIBLE
        return scores

    def _step(self, lesson: _Lesson) -> None:
        words = np.where(self._rng.random(lesson.words.shape[1]) < _GUESSED, lesson.guessed, lesson.words)
        scores, every = arc_scores(words, self._arcs.now), np.arange(len(lesson.pins))
        right = lesson.pins if lesson.pins.min() >= 0 else best_tree(scores, lesson.pins, True)
        scores[every, right] -= _MARGIN * (lesson.pins >= 0)
        guess = best_tree(scores, np.full_like(every, UNKNOWN), True)
        wrong = np.flatnonzero(guess != right)
        for heads, amount in ((right, 1.0), (guess, -1.0)):
            self._arcs.update(words, wrong, heads[wrong], 0 * wrong, amount)

        known = np.flatnonzero((lesson.pins >= 0) & (lesson.relations >= 0))
        if len(known):
            scores, right = (
                self._score_relations(words, self._relations.now, known, right[known]),
                lesson.relations,
            )
            scores[np.arange(len(known)), right[known]] -= _MARGIN
            guess = scores.argmax(-1)
            is_wrong = guess != right[known]
            wrong = known[is_wrong]
            for relations, amount in ((right[wrong], 1.0), (guess[is_wrong], -1.0)):
                self._relations.update(words, wrong, lesson.pins[wrong], relations, amount)
        self._arcs.steps = self._relations.steps = self._arcs.steps + 1

    def _take_in(self, sentences: Mapping[int, Sentence]) -> None:
        old, numbers = list(self._lessons.values()), list(sentences)
        while numbers:
            # The tagger guesses for a few at a time, since it works out its tables anew after learning.
            count = 1 + len(self._lessons) // 10
            for number in (few := numbers[:count]):
                sentence = sentences[number]
                forms, relations = [w.form for w in sentence.words], confirmed_values(sentence, "deprel")
                new = [name for name in dict.fromkeys(relations) if name and name not in self.relation_names]
                self.relation_names = [*self.relation_names, *new][:MOST_RELATIONS]
                confirmed = confirmed_tags(sentence)
                tags = [upos for upos, _, _ in confirmed]
                guessed = (
                    self.tagger.viterbi(forms, [(None, None, None)] * len(forms))
                    if self.tagger.tags
                    else tags
                )
                tags = [theirs or ours for theirs, ours in zip(tags, guessed, strict=True)]
                self._lessons[number] = _Lesson(
                    sentence,
                    encoded(forms, tags),
                    encoded(forms, guessed),
                    pins_of(sentence),
                    self._numbers(relations),
                )
            for number in few:
                self.tagger.count(sentences[number])
            del numbers[:count]
        for _ in range(_PASSES if sentences else 0):
            replayed = [old[i] for i in self._rng.permutation(len(old))[: max(_REPLAYED, len(sentences))]]
            lessons = [*map(self._lessons.__getitem__, sentences), *replayed]
            for index in self._rng.permutation(len(lessons)):
                self._step(lessons[index])
        vars(self).pop("_means", None)
        self.upos_names = self.tagger.tags or [None]

    def learn(self, lessons: Mapping[int, Sentence | None]) -> None:
        """A sentence that is taken back leaves the tagger at once, and fades from the weights as others come."""
        for number in lessons.keys() & self._lessons.keys():
            self.tagger.count(self._lessons.pop(number).sentence, -1)
        new = [(number, one) for number, one in lessons.items() if one and usable_sentences([one])]
        first = len(new) - min(_MOST_TO_CALIBRATE, 1 + len(new) // 10)
        self._take_in(dict(new[: max(first, 0)]))
        for _, sentence in (last := new[max(first, 0) :]):
            if self.relation_names and has_arcs(sentence):
                self._calibrator.observe(self, self.scores([bare(sentence)])[0], sentence)
        self.sharpness = self._calibrator.best
        self._take_in(dict(last))

    def _arc_scores(self, sentence: Sentence, tags: Sequence[str | None], upos: Floats) -> Scores:
        words = encoded([word.form for word in sentence.words], tags)
        relations = partial(self._score_relations, words, self._means[1])
        scores = Scores(arc_scores(words, self._means[0]), relations, upos)
        confirmed = self._numbers(written_values(sentence, "deprel"))
        return scores._replace(arcs=suiting_relations(scores, pins_of(sentence), confirmed))

    def scores(self, sentences: Sequence[Sentence]) -> list[Scores]:
        found = []
        for sentence in sentences:
            words = [word.form for word in sentence.words], written_tags(sentence)
            upos = np.log(self.tagger.posteriors(*words))
            found.append(self._arc_scores(sentence, self.tagger.viterbi(*words), upos))
        return found

    def _propose(self, sentence: Sentence) -> Proposal:
        columns = self.tagger.columns(sentence)
        if not self.relation_names:
            return proposal_of(None, columns)
        tags = [None if tag == BLANK else tag for tag in columns.get("upos", [BLANK] * len(sentence.words))]
        scores = self._arc_scores(sentence, tags, np.zeros(0))
        heads = best_tree(scores.arcs, pins_of(sentence), True)
        best = scores.relations(np.arange(len(heads)), heads).argmax(-1)
        relations = keeping_confirmed(sentence, {"deprel": [self.relation_names[number] for number in best]})
        return proposal_of(heads.tolist(), columns | relations)

    def parse(self, sentences: Sequence[Sentence]) -> list[Proposal]:
        return parse_accepted(sentences, lambda accepted: map(self._propose, accepted))

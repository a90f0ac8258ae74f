"""What the labeller sees of a predicate, and of each word near it in the tree.

The features follow Xue and Palmer 2004 and Björkelund, Hafdell and Nugues 2009. None names an English word.
Words are counted from 0.
"""

from collections.abc import Iterator

from treewright.treebank import Sentence, is_blank, is_tree

#: An argument is sought this many arcs up from its predicate, and then this many down; fewer down from high up.
_MOST_UP, _MOST_DOWN = 4, 2
_MARKERS = ("case", "mark")
_CORE = ("nsubj", "csubj", "obj", "iobj", "ccomp", "xcomp", "expl", "cop", "aux:pass", "compound:prt")


def has_tree(sentence: Sentence) -> bool:
    return None not in sentence.heads and is_tree([head or 0 for head in sentence.heads])


class Tree:
    def __init__(self, sentence: Sentence) -> None:
        self.words = words = sentence.words
        self.lemmas = [(word.form if is_blank(word.lemma) else word.lemma).lower() for word in words]
        self.heads = [(head or 0) - 1 for head in sentence.heads]
        # The last list is the root's.
        self.children: list[list[int]] = [[] for _ in range(len(words) + 1)]
        for index, head in enumerate(self.heads):
            self.children[head].append(index)
        self._markers = [self._below(index, _MARKERS, self.lemmas) for index in range(len(words))]
        self._relations = [word.deprel for word in words]
        self._frames = [self._below(index, _CORE, self._relations) for index in range(len(words))]

    def _below(self, head: int, relations: tuple[str, ...], names: list[str]) -> str:
        return "+".join([names[n] for n in self.children[head] if self.words[n].deprel.startswith(relations)])

    def near(self, predicate: int) -> Iterator[tuple[int, str, int]]:
        """Each candidate, with the path of relations to it, and the word at which that path turns down."""
        top, came_from, climbed = predicate, -1, ""
        for up in range(_MOST_UP + 1):
            reached = [(top, climbed)]
            for down in range(_MOST_DOWN + (up < 2)):
                yield from ((word, path, top) for word, path in reached if up or down)
                reached = [
                    (child, f"{path}v{self._relations[child]}")
                    for word, path in reached
                    for child in self.children[word]
                    if child != came_from and self._relations[child] != "punct"
                    if not down or not self._relations[child].startswith((*_MARKERS, "det", "aux", "cc"))
                ]
            top, came_from, climbed = self.heads[top], top, f"{climbed}^{self._relations[top]}"
            if top < 0:
                return

    def _clause(self, predicate: int) -> int:
        """The word that a predicate's arguments hang on: its own, or for a copula or an auxiliary, its head."""
        is_helper = self._relations[predicate].startswith(("cop", "aux")) and self.heads[predicate] >= 0
        return self.heads[predicate] if is_helper else predicate

    def of_predicate(self, index: int) -> list[str]:
        word, lemma, head = self.words[index], self.lemmas[index], self.heads[index]
        own = [
            f"u {word.upos}",
            f"x {word.xpos} {word.feats}",
            f"r {word.deprel} {word.upos}",
            f"f {self._frames[index]}",
            f"h {self.lemmas[head] if head >= 0 else ''}",
            f"n {''.join(self.lemmas[index + 1 : index + 2])}",
        ]
        for child in self.children[index]:
            relation = self._relations[child]
            own += [f"c {relation} {self._markers[child]}", f"w {relation} {self.lemmas[child]}"]
        endings = [f"e {lemma[-length:]} {word.upos}" for length in (2, 3, 4)]
        return [f"l {lemma}", *endings, *own, *(f"{lemma} {feature}" for feature in own)]

    def of_argument(self, predicate: int, index: int, path: str, top: int) -> list[str]:
        verb, word, lemma = self.words[predicate], self.words[index], self.lemmas[predicate]
        noun, marker, clause = self.lemmas[index], self._markers[index], self._clause(predicate)
        frame, side = self._frames[clause], "<" if index < predicate else ">"
        kind = f"{verb.upos} {verb.xpos} {'Voice=Pass' in verb.feats or ':pass' in frame}"
        first = min([index, *self.children[index]])
        has_subject = "subj" in frame
        relation = word.deprel if top == clause else f"far {word.deprel}"
        return [
            f"p {path}",
            f"ps {path} {side} {verb.upos}",
            f"pk {path} {kind}",
            f"pf {path} {frame}",
            f"pj {path} {has_subject}",
            f"pl {path} {lemma}",
            f"pm {path} {marker}",
            f"pu {path} {word.upos}",
            f"pt {path} {self.lemmas[top]}",
            f"pc {path} {self._frames[top]}",
            f"pv {path} {self._markers[clause]}",
            f"pa {path} {noun}",
            f"ud {path.count('^')} {path.count('v')} {side} {has_subject}",
            f"up {path.partition('v')[0]} {index == top} {has_subject}",
            f"r {relation} {side}",
            f"rk {relation} {kind}",
            f"rl {relation} {lemma}",
            f"ra {relation} {noun}",
            f"rx {relation} {word.xpos} {word.feats}",
            f"l {lemma}",
            f"le {lemma[-3:]} {verb.upos}",
            f"k {kind}",
            f"f {frame}",
            f"a {noun}",
            f"ae {word.form[-2:].lower()} {word.upos}",
            f"x {word.xpos} {word.upos}",
            f"m {marker}",
            f"ml {marker} {lemma}",
            f"ma {marker} {noun}",
            f"mx {marker} {word.xpos} {verb.upos}",
            f"al {noun} {lemma}",
            f"b {self.lemmas[first]}",
            f"d {max(-6, min(index - predicate, 6))}",
            f"af {self._frames[index]}",
            *[f"c {self._relations[child]}" for child in self.children[index]],
            *[f"cw {self.lemmas[child]}" for child in self.children[index][:3]],
        ]

"""Phrases and dependencies on the same words: each proposes the other, and they may conflict."""

from collections.abc import Iterator, Sequence

from .constituent import Constituent, Path, Phrase, label_parts
from .edits.filling import FillRules, fill, open_cells
from .edits.phrase_upkeep import in_tree_order, with_suggested_phrases
from .edits.phrases import editable_tree
from .edits.review import spell_out_marks
from .edits.words import is_punctuation
from .errors import EditError
from .head_rules import HeadRules, fits
from .heads import is_tree
from .proposal import Proposal
from .sentence import Sentence


def _label(node: Constituent, rules: HeadRules) -> str:
    is_copula = (
        node.is_leaf
        and node.label.startswith("V")
        and (node.text or "").lower().replace("’", "'") in rules.copulas
    )
    return "COP" if is_copula else node.label


def head_children(tree: Constituent, rules: HeadRules) -> dict[Path, int]:
    """For each node that has words below it, the index of the child that heads it."""
    heads = {}
    for path, node in tree.walk():
        if overt := [index for index, child in enumerate(node.children) if child.words]:
            labels = [_label(node.children[index], rules) for index in overt]
            heads[path] = overt[rules.head_child(node.label, labels, content=True)]
    return heads


def _attachments(node: Constituent, head: int, rules: HeadRules) -> Iterator[tuple[int, int, str]]:
    """Each other child that has words, with the sister that it hangs on and its relation."""
    overt = [index for index, child in enumerate(node.children) if child.words]
    labels = {index: _label(node.children[index], rules) for index in overt}
    later = [index for index in overt if index > head]
    conjuncts: list[int] = []
    if any(fits(labels[index], rules.coordinators) for index in later):
        # A conjunct is the last of a run of words, or the first of a run of phrases, after a comma or coordinator.
        run: list[int] | None = None
        for index in [*later, None]:
            if index is None or labels[index] in (",", ":") or fits(labels[index], rules.coordinators):
                if run := [n for n in run or () if not fits(labels[n], rules.punctuation)]:
                    conjuncts.append(
                        run[rules.head_child(node.label, [labels[n] for n in run], content=True)]
                    )
                run = []
            elif run is not None:
                run.append(index)
    for index in overt:
        if index in conjuncts:
            yield index, head, "conj"
        elif index != head:
            relation = rules.relation(labels[index], node.label)
            relation = "aux" if relation == "cop" and label_parts(labels[head]).category == "VP" else relation
            relation = "obl" if relation == "advcl" and fits(labels[index], ("NP",)) else relation
            yield index, next((n for n in conjuncts if n > index > head), head), relation


def propose_dependencies(sentence: Sentence, rules: HeadRules) -> Sentence:
    """Fill the open heads and relations from the phrase tree, as suggestions."""
    if sentence.phrase_layer is None or not sentence.words:
        raise EditError("This sentence has no phrase tree to propose dependencies from.")
    tree = editable_tree(sentence)
    children = head_children(tree, rules)

    def head_word(path: Path) -> int:
        while path in children:
            path = (*path, children[path])
        return tree.at(path).words[0]

    heads, relations = [0] * len(sentence.words), ["root"] * len(sentence.words)
    for path, head in children.items():
        for child, governor, relation in _attachments(tree.at(path), head, rules):
            word = head_word((*path, child))
            heads[word], relations[word] = head_word((*path, governor)) + 1, relation
    wanted = FillRules(frozenset({"head", "deprel"}))
    return fill(sentence, Proposal(heads, relations), wanted, open_cells(sentence, wanted))


def _projected(
    sentence: Sentence,
    word: int,
    spans: Sequence[tuple[int, int]],
    dependents: Sequence[int],
    rules: HeadRules,
) -> list[Phrase]:
    """The phrases that one word heads, innermost first."""
    row = sentence.words[word]

    def has(dependent: int, relations: Sequence[str]) -> bool:
        deprel = sentence.words[dependent].deprel
        return deprel in relations or (deprel not in rules.bare and deprel.partition(":")[0] in relations)

    if not dependents and has(word, rules.bare):
        return []
    shells = [
        (shell.label, found)
        for shell in rules.shells
        if (found := [d for d in dependents if has(d, shell.relations)])
    ]
    outside = [dependent for _, found in shells for dependent in found]
    outside += [
        d
        for d in dependents
        if has(d, ("cc",)) or (has(d, ("punct",)) and d in (spans[word][0], spans[word][1] - 1))
    ]
    left, right = (
        max((d for d in outside if d < word), default=-1),
        min((d for d in outside if d > word), default=len(spans)),
    )
    covered = [(word, word + 1), *(spans[d] for d in dependents if left < d < right)]
    phrases = []
    for label, found in [(rules.projections.get(row.upos, "X"), []), *shells]:
        covered += [spans[dependent] for dependent in found]
        phrases.append(Phrase(label, min(start for start, _ in covered), max(stop for _, stop in covered)))
    if phrases[-1].label == rules.projections.get("VERB") and has(word, rules.clausal):
        phrases.append(phrases[-1]._replace(label=rules.clause))
    # What is left over belongs to the outermost phrase, but for a conjunction or punctuation at its edge.
    covered += [spans[d] for d in dependents if sentence.heads[word] == 0 or not has(d, ("cc", "punct"))]
    tag = rules.function_tags.get(row.deprel.partition(":")[0])
    label = f"{phrases[-1].label}-{tag}" if tag else phrases[-1].label
    return [
        *phrases[:-1],
        Phrase(label, min(start for start, _ in covered), max(stop for _, stop in covered)),
    ]


def propose_phrases(sentence: Sentence, rules: HeadRules) -> Sentence:
    """Suggest phrases from the dependency tree, wherever they agree with the phrases that people have made."""
    if not is_tree(sentence.heads):
        raise EditError("This sentence has no whole dependency tree to propose phrases from.")
    if sentence.has_human_phrases or sentence.phrase_fault:
        return sentence
    count = len(sentence.words)
    dependents: list[list[int]] = [[] for _ in range(count + 1)]
    for word, head in enumerate(sentence.heads):
        dependents[head or 0].append(word)
    downward = list(dependents[0])
    for word in downward:
        downward += dependents[word + 1]
    spans = [(word, word + 1) for word in range(count)]
    for word in reversed(downward):
        for start, stop in (spans[dependent] for dependent in dependents[word + 1]):
            spans[word] = min(spans[word][0], start), max(spans[word][1], stop)
    kept: list[Phrase] = []
    for word in downward:
        # Where arcs cross, the higher word's phrases win.
        own = _projected(sentence, word, spans, dependents[word + 1], rules)[::-1]
        kept += [phrase for phrase in own if not any(map(phrase.crosses, kept))]
    return with_suggested_phrases(spell_out_marks(sentence), in_tree_order(kept))


def conflicting_phrases(sentence: Sentence) -> dict[Path, list[int]]:
    """The phrases that the dependencies tear apart: those with several words, given by index, whose head is outside.

    Punctuation does not count.
    """
    conflicts = {}
    for path, node in editable_tree(sentence).phrases() if sentence.phrase_layer else ():
        inside = {word + 1 for word in node.words}
        tops = [
            word
            for word in node.words
            if (head := sentence.heads[word]) is not None
            and head not in inside
            and not is_punctuation(sentence.words[word].form)
        ]
        if len(tops) > 1:
            conflicts[path] = tops
    return conflicts

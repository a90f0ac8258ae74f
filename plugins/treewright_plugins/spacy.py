"""spaCy pipelines. Relations are the pipeline's own, which for English are not those of UD."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from treewright import BLANK, ROOT, ParserError, ParserInfo, ParserSetup, Sentence, TextToken, Word, hookimpl
from treewright_parsers.settings import check_names

from .outside import OutsideParser, import_extra


@hookimpl
def treewright_parsers() -> Iterable[ParserInfo]:
    yield ParserInfo(
        name="spacy",
        title="spaCy",
        factory=f"{__name__}:SpacyParser",
        model_prompt="Pipeline name or folder",
        abilities=("split",),
    )


def _word(token: Any) -> Word:
    head, relation = str(token.head.i + 1), token.dep_
    if token.head.i == token.i:
        head, relation = (ROOT, "root") if relation else (BLANK, BLANK)
    return Word(
        str(token.i + 1), token.text, token.lemma_, token.pos_, token.tag_, str(token.morph), head, relation
    )


class SpacyParser(OutsideParser):
    def __init__(self, setup: ParserSetup) -> None:
        check_names(setup.settings)
        self._spacy = import_extra("spacy", "spacy")
        try:
            self._pipeline = self._spacy.load(setup.model, exclude=["ner"])
        except (OSError, ValueError) as error:
            raise ParserError(f"spaCy cannot load {setup.model}: {str(error).splitlines()[0]}") from error

    def _document(self, sentence: Sentence) -> Any:
        forms = [word.form or BLANK for word in sentence.words]
        spaces = [
            token.row.space_after and w is token.words[-1] for token in sentence.tokens for w in token.words
        ]
        starts = [position == 0 for position in range(len(forms))]
        return self._spacy.tokens.Doc(self._pipeline.vocab, forms, spaces, sent_starts=starts)

    def annotated(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        for document in self._pipeline.pipe(map(self._document, sentences)):
            yield Sentence(rows=tuple(map(_word, document)))

    def split(self, paragraphs: Sequence[str]) -> list[list[list[TextToken]]] | None:
        documents = list(self._pipeline.pipe(paragraphs))
        if not all(document.has_annotation("SENT_START") for document in documents):
            return None
        return [
            [[TextToken(token.text) for token in found] for found in document.sents] for document in documents
        ]

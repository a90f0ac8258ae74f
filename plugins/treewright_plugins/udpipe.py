"""Models of UDPipe 1."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from treewright import ParserError, ParserInfo, ParserSetup, Sentence, TextToken, Word, hookimpl
from treewright_parsers.confirmed import written_values
from treewright_parsers.settings import check_names

from .outside import OutsideParser, import_extra

_ATTRIBUTES = {"lemma": "lemma", "upos": "upostag", "xpos": "xpostag", "feats": "feats"}


@hookimpl
def treewright_parsers() -> Iterable[ParserInfo]:
    yield ParserInfo(
        name="udpipe",
        title="UDPipe 1",
        factory=f"{__name__}:UDPipeParser",
        model_prompt="Model file (.udpipe)",
        abilities=("split",),
    )


class UDPipeParser(OutsideParser):
    def __init__(self, setup: ParserSetup) -> None:
        check_names(setup.settings)
        self._udpipe = import_extra("ufal.udpipe", "udpipe")
        path = Path(setup.model or "").expanduser()
        if not path.is_file():
            raise ParserError(f"{path}: no such file.")
        self._model = self._udpipe.Model.load(str(path))
        if self._model is None:
            raise ParserError(f"{path} is not a UDPipe 1 model, or it is damaged.")

    def annotated(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            theirs = self._udpipe.Sentence()
            for word in sentence.words:
                theirs.addWord(word.form)
            # A model may lack a tagger or a parser; then that step changes nothing.
            self._model.tag(theirs, self._udpipe.Model.DEFAULT)
            for column, attribute in _ATTRIBUTES.items():
                for position, value in enumerate(written_values(sentence, column), 1):
                    if value is not None:
                        setattr(theirs.words[position], attribute, value)
            self._model.parse(theirs, self._udpipe.Model.DEFAULT)
            yield Sentence(rows=tuple(
                Word(str(w.id), w.form, w.lemma, w.upostag, w.xpostag, w.feats, str(w.head), w.deprel)
                for w in theirs.words[1:]
            ))  # fmt: skip

    def split(self, paragraphs: Sequence[str]) -> list[list[list[TextToken]]] | None:
        tokenizer = self._model.newTokenizer(self._udpipe.Model.DEFAULT)
        return (
            [list(self._sentences(tokenizer, paragraph)) for paragraph in paragraphs] if tokenizer else None
        )

    def _sentences(self, tokenizer: Any, paragraph: str) -> Iterator[list[TextToken]]:
        tokenizer.setText(paragraph)
        while tokenizer.nextSentence(sentence := self._udpipe.Sentence()):
            forms = [word.form for word in sentence.words]
            tokens = [TextToken(form) for form in forms]
            for token in reversed(list(sentence.multiwordTokens)):
                words = slice(token.idFirst, token.idLast + 1)
                tokens[words] = [TextToken(token.form, tuple(forms[words]))]
            yield tokens[1:]

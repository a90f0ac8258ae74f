"""A document's sentences on their way to another process."""

from pathlib import Path

from treewright.treebank import Treebank

from .document import Document


class Parcel:
    """Cheap to make. It is pickled as the bytes of its file, which is far quicker than sentence by sentence."""

    def __init__(self, document: Document) -> None:
        self.path = document.path or Path(document.name)
        self._format = document.format
        self._content: Treebank | bytes = document.treebank.snapshot()

    def __getstate__(self) -> dict[str, object]:
        content = self._content
        return vars(self) | {
            "_content": content if isinstance(content, bytes) else self._format.write(content)
        }

    def opened(self) -> Treebank:
        content = self._content
        return self._format.parse(content, self.path) if isinstance(content, bytes) else content

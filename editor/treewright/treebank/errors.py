"""The errors that a user can cause and mend. Anything else that is raised is a bug."""

from pathlib import Path


class TreewrightError(Exception):
    """A failure whose message is fit to show to a user: the cause, and where there is one, the way out."""


class FileError(TreewrightError):
    """A file that cannot be read or written."""

    def __init__(self, path: Path | str, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = path, cause, line

    def __str__(self) -> str:
        return f"{self.path}{'' if self.line is None else f', line {self.line}'}: {self.cause}"


class EncodingError(FileError):
    """A file that is not text in the encoding it was read with."""


class EditError(TreewrightError):
    """An edit that was refused. Nothing has changed."""


class ParserError(TreewrightError):
    """A parser or model that could not be loaded, trained or run."""

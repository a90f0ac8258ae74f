"""Tables as CSV, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable


def _inert(text: str) -> str:
    """A spreadsheet takes a cell that begins like a formula for one."""
    return "'" + text if re.match(r"\s*[=+\-@]", text) and not re.fullmatch(r"-[0-9.]+", text) else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows([_inert(str(cell)) for cell in row] for row in rows)
    return stream.getvalue()

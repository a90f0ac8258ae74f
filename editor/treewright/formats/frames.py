"""A folder of PropBank's frame files, which say what senses a word has and what each sense's roles mean."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from treewright.treebank import FileError

from .files import read_bytes
from .format import Reading
from .xml_files import elements

_NAMES = re.compile(rb'<(?:alias\b[^<>]*>([^<]+)<|roleset\b[^<>]*?\bid="([^"]+)\.\w+")')
_SENSE = re.compile(r"(.+)[.-](\d+|LV)")


class Roleset(NamedTuple):
    id: str
    name: str
    #: What each of its roles, such as ARG0, means.
    roles: Mapping[str, str]
    #: The lemmas that can have this sense.
    aliases: frozenset[str] = frozenset()


def _key(lemma: str) -> str:
    return re.sub(r"[ -]", "_", lemma.strip().lower())


def _rolesets_in(path: Path) -> list[Roleset]:
    rolesets = []
    (root,) = elements(read_bytes(path), Reading(path), "frameset")
    for roleset in root.iter("roleset"):
        roles = {
            f"ARGM-{role.get('f', '')}".upper() if number == "M" else f"ARG{number}": role.get("descr", "")
            for role in roleset.iter("role")
            for number in [role.get("n", "").upper()]
        }
        name = roleset.get("id", "")
        aliases = {name.rpartition(".")[0], *(alias.text or "" for alias in roleset.iter("alias"))}
        rolesets.append(Roleset(name, roleset.get("name", ""), roles, frozenset(map(_key, aliases))))
    return rolesets


class Frames:
    """Making one looks through every file for its names. A file is read as XML only when it is asked about."""

    def __init__(self, folder: Path | None = None) -> None:
        self._files: defaultdict[str, list[Path]] = defaultdict(list)
        self._read: dict[Path, list[Roleset]] = {}
        for path in sorted([*folder.glob("*.xml"), *folder.glob("frames/*.xml")]) if folder else ():
            names = {alias or sense for alias, sense in _NAMES.findall(read_bytes(path))}
            for key in {_key(name.decode(errors="replace")) for name in names}:
                self._files[key].append(path)
        if folder and not self._files:
            raise FileError(folder, "holds no PropBank frame files, such as decide.xml.")

    def __bool__(self) -> bool:
        return bool(self._files)

    def _rolesets(self, key: str) -> list[Roleset]:
        for path in self._files.get(key, ()):
            if path not in self._read:
                # One damaged file among thousands only leaves its senses undescribed.
                self._read[path] = []
                with suppress(FileError):
                    self._read[path] = _rolesets_in(path)
        return [roleset for path in self._files.get(key, ()) for roleset in self._read[path]]

    def senses(self, lemma: str) -> list[Roleset]:
        """The lemma's own senses, and then those that it has with a particle, as in `give_up`."""
        key = _key(lemma)
        fitting = [
            roleset
            for roleset in self._rolesets(key)
            if key in roleset.aliases or roleset.id.startswith(f"{key}_")
        ]
        return sorted(fitting, key=lambda roleset: (key not in roleset.aliases, roleset.id))

    def roleset(self, sense: str) -> Roleset | None:
        """By its ID, spelt as in PropBank, `give_up.07`, or as in AMR, `give-up-07`."""
        if not (parts := _SENSE.fullmatch(sense)):
            return None
        wanted = _key(f"{parts[1]}.{parts[2]}")
        return next((one for one in self._rolesets(_key(parts[1])) if _key(one.id) == wanted), None)

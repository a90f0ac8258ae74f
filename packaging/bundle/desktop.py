"""What tells a desktop about the bundle: its icon, its menu entry, and the files that it opens."""

import shutil
import struct
import sys
from pathlib import Path
from xml.sax.saxutils import escape

from treewright.formats.catalogue import BUILT_IN, Format
from treewright_resources import FOLDER

HERE = Path(__file__).resolve().parent
#: The program without a console, on Windows and macOS.
EDITOR = "treewright-editor"
# These belong to other programs.
_COMMON = (".txt", ".text", ".xml", ".psd", ".tsv")
# Files that Treewright only imports stay with the programs that made them.
FILE_TYPES = [
    (known, extensions)
    for known in BUILT_IN
    if known.saves_in_place and (extensions := [one for one in known.extensions if one not in _COMMON])
]

_ENTRY = """\
[Desktop Entry]
Type=Application
Name=Treewright
GenericName=Treebank Editor
Comment=Annotate treebanks, correct parser output and measure agreement
Exec=treewright %F
Icon=treewright
Terminal=false
Categories=Education;Languages;
Keywords=CoNLL-U;syntax;parser;linguistics;
StartupWMClass=treewright
MimeType={types}
"""


def write_icon(folder: Path) -> str | None:
    """Windows and macOS each want a kind of their own. Linux takes the SVG."""
    if sys.platform not in ("win32", "darwin"):
        return None
    from PySide6.QtGui import QImage

    icon = folder / ("treewright.ico" if sys.platform == "win32" else "treewright.png")
    if not QImage(str(FOLDER / "icon.svg")).save(str(icon)):
        sys.exit(f"Qt could not write {icon}.")
    if sys.platform == "darwin":
        # Qt warns that its own ICNS files are damaged. One is a list of chunks, and ic08 is a PNG 256 wide.
        png, icon = icon.read_bytes(), icon.with_suffix(".icns")
        icon.write_bytes(struct.pack(">4sI4sI", b"icns", len(png) + 16, b"ic08", len(png) + 8) + png)
    return str(icon)


def _mime_type(known: Format) -> str:
    return f"text/x-{known.name}"


def _linux_files() -> dict[str, str]:
    types = "".join(
        f'  <mime-type type="{_mime_type(known)}">\n    <comment>{escape(known.title)}</comment>\n'
        '    <sub-class-of type="text/plain"/>\n    <icon name="treewright"/>\n'
        + "".join(f'    <glob pattern="*{extension}"/>\n' for extension in extensions)
        + "  </mime-type>\n"
        for known, extensions in FILE_TYPES
    )
    return {
        "share/treewright.desktop": _ENTRY.format(types="".join(f"{_mime_type(k)};" for k, _ in FILE_TYPES)),
        "share/treewright.xml": '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">\n{types}</mime-info>\n',
        "share/treewright.svg": (FOLDER / "icon.svg").read_text("utf-8"),
    }


def _windows_files() -> dict[str, str]:
    classes, program = r"HKCU\Software\Classes", f"%~dp0{EDITOR}.exe"
    lines = ["@echo off", "rem Lets Treewright open its file types, for this user."]
    for known, extensions in FILE_TYPES:
        name = f"Treewright.{known.name}"
        lines += [
            rf'reg add "{classes}\{name}" /f /ve /d "{known.title}"',
            rf'reg add "{classes}\{name}\DefaultIcon" /f /ve /d "{program},0"',
            rf'reg add "{classes}\{name}\shell\open\command" /f /ve /d "\"{program}\" \"%%1\""',
            *(rf'reg add "{classes}\{one}\OpenWithProgids" /f /v {name} /d ""' for one in extensions),
        ]
    return {"add-to-desktop.cmd": "\n".join([*lines, ""])}


def write_integration(bundle: Path, platform: str = sys.platform) -> None:
    for name, text in (_windows_files() if platform == "win32" else _linux_files()).items():
        (bundle / name).parent.mkdir(exist_ok=True)
        (bundle / name).write_text(text, "utf-8")
    if platform != "win32":
        shutil.copy(HERE / "add-to-desktop", bundle)
    shutil.copy(HERE.parent.parent / "LICENSE", bundle)


def mac_properties() -> dict[str, object]:
    types = [
        {
            "CFBundleTypeName": known.title,
            "CFBundleTypeExtensions": [extension[1:] for extension in extensions],
            "CFBundleTypeRole": "Editor",
        }
        for known, extensions in FILE_TYPES
    ]
    return {
        "CFBundleExecutable": EDITOR,
        "CFBundleDocumentTypes": types,
        "LSBackgroundOnly": False,
        "NSHighResolutionCapable": True,
    }

"""PyInstaller's recipe. Plugins, formats and parsers are found by name at run time, so all are collected by rule."""

import sys
import tomllib
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

HERE = Path(SPECPATH)
ROOT = HERE.parent.parent
sys.path.insert(0, str(HERE))

import desktop

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
FOLDERS = [ROOT / folder for folder in PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
SOURCES = {
    ".".join(file.relative_to(folder.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for folder in FOLDERS
    for file in folder.rglob("*.py")
}
# Numba keys its cache on a function's source file, so the modules with kernels travel as source.
KERNELS = [name for name, file in SOURCES.items() if any(mark in file.read_bytes() for mark in (b"@kernel", b"@njit"))]
# The metadata holds the entry points, and the licences of all that is bundled.
DATA = copy_metadata("treewright", recursive=True) + collect_data_files("udtools")
DATA += [found for folder in FOLDERS for found in collect_data_files(folder.name)]
# Torch's own tests, tools and headers, and Qt's plugins for devices and toolkits that a desktop program never uses.
UNUSED = (
    *(f"torch/{part}" for part in ("test/", "include/", "share/", "bin/protoc", "bin/test_")),
    *(f"PySide6/Qt/plugins/{part}" for part in ("egldeviceintegrations/", "generic/")),
)

analysis = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(folder.parent) for folder in FOLDERS],
    datas=DATA,
    hiddenimports=list(SOURCES),
    excludes=["tkinter", "pytest", "IPython", "matplotlib"],
    module_collection_mode=dict.fromkeys(KERNELS, "py"),
)
contents = [
    entry
    for entry in analysis.binaries + analysis.datas
    # pip's note of where a package came from would give away the builder's folders.
    if not Path(entry[0]).as_posix().startswith(UNUSED) and Path(entry[0]).name != "direct_url.json"
]
icon = desktop.write_icon(Path(workpath))
modules = PYZ(analysis.pure)


def program(name, has_console):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=has_console, icon=icon, upx=False)


# On Windows and macOS a program either has a console or has none, so there the editor has one of its own.
programs = [program("treewright", True)]
if sys.platform != "linux":
    programs.append(program(desktop.EDITOR, False))
folder = COLLECT(*programs, contents, name="treewright", upx=False)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Treewright.app",
        icon=icon,
        bundle_identifier="org.treewright.Treewright",
        version=PROJECT["project"]["version"],
        info_plist=desktop.mac_properties(),
    )
else:
    desktop.write_integration(Path(DISTPATH, "treewright"))

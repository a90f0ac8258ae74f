"""The light and dark colours."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from treewright.drawing.figure import Ink


@dataclass(frozen=True)
class Theme:
    paper: str
    panel: str
    border: str
    text: str
    muted: str
    accent: str
    selection: str
    flash: str
    good: str
    warning: str
    error: str
    enhanced: str

    def colour(self, ink: Ink) -> str:
        return str(getattr(self, ink))


LIGHT = Theme(
    paper="#ffffff",
    panel="#f4f5f7",
    border="#d9dce2",
    text="#1c2230",
    muted="#646c7c",
    accent="#2356d0",
    selection="#dde6fc",
    flash="#ffe9a8",
    good="#187a46",
    warning="#a85a00",
    error="#c02626",
    enhanced="#7a3fb0",
)
DARK = Theme(
    paper="#1b1e24",
    panel="#24282f",
    border="#3a404b",
    text="#e7e9ee",
    muted="#9aa3b2",
    accent="#82aaff",
    selection="#2b3b5f",
    flash="#655218",
    good="#62cc90",
    warning="#f0b05a",
    error="#ff8a80",
    enhanced="#c9a0f5",
)
THEMES = {"system": "Follow the System", "light": "Light", "dark": "Dark"}


def current_theme() -> Theme:
    return DARK if QGuiApplication.palette().base().color().lightness() < 128 else LIGHT


def apply_theme(name: str) -> None:
    is_system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if name == "dark" or (name == "system" and is_system_dark) else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    colours = {
        theme.paper: (role.Base, role.Button, role.ToolTipBase),
        theme.panel: (role.Window, role.AlternateBase),
        theme.border: (role.Mid,),
        theme.muted: (role.PlaceholderText,),
        theme.accent: (role.Link, role.LinkVisited, role.Accent, role.Highlight),
        theme.text: (role.Text, role.WindowText, role.ButtonText, role.ToolTipText),
    }
    for colour, roles in colours.items():
        for one in roles:
            palette.setColor(one, QColor(colour))
    palette.setColor(role.HighlightedText, QColor(theme.paper))
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(theme.muted))
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)
    # Fusion outlines a box in a shade of the window's colour, which cannot be seen on a dark one.
    palette.setColor(role.Window, QColor(theme.muted if theme is DARK else theme.panel))
    for boxed in ("QCheckBox", "QRadioButton"):
        QApplication.setPalette(palette, boxed)  # type: ignore[arg-type]

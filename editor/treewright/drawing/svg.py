"""A figure as SVG, without Qt."""

import unicodedata
from html import escape

from .figure import FONTS, Face, Figure, Ink, Line, Text, arrowhead, rounded_corners, visible

_COLOURS = {
    Ink.TEXT: "#1c2230",
    Ink.MUTED: "#646c7c",
    Ink.ENHANCED: "#7a3fb0",
    Ink.WARNING: "#a85a00",
    Ink.ERROR: "#c02626",
    Ink.ACCENT: "#2356d0",
    Ink.GOOD: "#187a46",
}


def estimated_width(text: str, face: Face) -> float:
    """A generous guess, for a page whose fonts are not known."""

    def ems(char: str) -> float:
        if unicodedata.category(char) in ("Mn", "Cf"):
            return 0
        if unicodedata.east_asian_width(char) in "WF" or char in "mwMW@":
            return 1
        return 0.34 if char in " ijlft.,:;'!|()" else 0.72 if char.isupper() else 0.6

    return sum(map(ems, text)) * FONTS[face].size * (1.06 if FONTS[face].bold else 1)


def _line(line: Line) -> str:
    colour, (first, *_, last) = _COLOURS[line.ink], line.points
    bends = "".join(
        f"L{a.x:.1f} {a.y:.1f}Q{b.x:.1f} {b.y:.1f} {c.x:.1f} {c.y:.1f}" for a, b, c in rounded_corners(line)
    )
    dashes = ' stroke-dasharray="5 3"' * line.is_dashed
    path = (
        f'<path d="M{first.x:.1f} {first.y:.1f}{bends}L{last.x:.1f} '
        f'{last.y:.1f}" fill="none" stroke="{colour}"{dashes}/>'
    )
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in arrowhead(line))
    return path + f'<polygon points="{corners}" fill="{colour}"/>' * line.has_arrow


def _text(text: Text, is_right_to_left: bool) -> str:
    (x, y, width, height), font = text.rect, FONTS[text.face]
    patch = (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="#fff"/>'
        * text.is_label
    )
    style = ' font-weight="bold"' * font.bold + ' font-style="italic"' * font.italic
    style += (
        ' direction="rtl"' * (is_right_to_left and text.face is Face.FORM)
        + ' text-decoration="underline"' * text.is_dashed
    )
    place = (
        f'x="{x + width / 2:.1f}" y="{text.baseline:.1f}" font-size="{font.size}" fill="{_COLOURS[text.ink]}"'
    )
    return f"{patch}<text {place}{style}>{escape(visible(text.text, 500))}</text>"


def svg_of(figure: Figure) -> str:
    size = (
        f'width="{figure.width:.0f}" height="{figure.height:.0f}" '
        f'viewBox="0 0 {figure.width:.0f} {figure.height:.0f}"'
    )
    parts = [*map(_line, figure.lines), *(_text(text, figure.is_right_to_left) for text in figure.texts)]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="Noto Sans, Arial, sans-serif" '
        f'text-anchor="middle"><rect width="100%" height="100%" fill="#fff"/>{"".join(parts)}</svg>'
    )

"""Attention as an SVG picture: a column for each word, and a row for each map."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

import regex
from rich.cells import cell_len

from aspectlens.papers.runtime.attention import Panel

# In pixels. The font is monospaced, so that a word's width is known without measuring it.
_FONT, _CHARACTER, _ROW, _MARGIN, _PADDING = 13, 7.9, 24, 16, 10
_LINE_WIDTH = 900
_LONGEST_TEXT = 90
_LONGEST_WORD = 40
# Blue and orange stay apart for the colour-blind, and black text is legible on each.
_COLOURS = {"positive": "#56a0e0", "negative": "#f08c3a", "neutral": "#a0a0a0", None: "#a98fd6"}
_NOT_IN_XML = regex.compile(r"[\p{Cc}\p{Cs}\ufffe\uffff]")


def heat_map(panels: Sequence[Panel]) -> bytes:
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    svg.attrib |= {"font-family": "DejaVu Sans Mono, Menlo, monospace", "font-size": str(_FONT)}
    SubElement(svg, "title").text = _shown("; ".join(panel.title for panel in panels), 1_000)
    SubElement(svg, "rect", width="100%", height="100%", fill="white")
    labels = [
        _shown(heat_row.label, _LONGEST_TEXT) for panel in panels for heat_row in panel.heat_rows
    ]
    left = _MARGIN + max(map(_width, labels))
    right, y = left, _MARGIN
    for panel in panels:
        title = _shown(panel.title, _LONGEST_TEXT)
        _text(svg, title, _MARGIN, y, "start").set("font-weight", "bold")
        right, y = max(right, _MARGIN + _width(title)), y + _ROW
        for line in _lines(panel.words):
            right = max(right, _draw_line(svg, panel, line, left, y))
            y += _ROW * (len(panel.heat_rows) + 1) + _MARGIN
    width, height = round(right + _MARGIN), y
    svg.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    return bytes(tostring(svg, "utf-8")) + b"\n"


def _draw_line(svg: Element, panel: Panel, line: range, left: float, top: int) -> float:
    """Draws one line of words with its rows, and gives its right edge."""
    for row, heat_row in enumerate(panel.heat_rows, 1):
        _text(svg, _shown(heat_row.label, _LONGEST_TEXT), left - _PADDING, top + row * _ROW, "end")
    x = left
    for position in line:
        width = _column_width(panel.words[position])
        word = _text(svg, _shown(panel.words[position], _LONGEST_WORD), x + width / 2, top)
        if position in panel.target:
            word.attrib |= {"font-weight": "bold", "text-decoration": "underline"}
        for row, heat_row in enumerate(panel.heat_rows, 1):
            value, y = heat_row.values[position], top + row * _ROW
            cell = SubElement(svg, "rect", x=f"{x:.1f}", y=str(y), fill=_COLOURS[heat_row.polarity])
            cell.attrib |= {"width": f"{width - 1:.1f}", "height": str(_ROW - 1)}
            cell.set("fill-opacity", f"{value / heat_row.ceiling:.2f}")
            _text(svg, f"{value:.2f}", x + width / 2, y).set("font-size", str(_FONT - 2))
        x += width
    return x


def _lines(words: Sequence[str]) -> Iterator[range]:
    start, filled = 0, 0.0
    for position, word in enumerate(words):
        filled += _column_width(word)
        if filled > _LINE_WIDTH:
            yield range(start, position)
            start, filled = position, _column_width(word)
    yield range(start, len(words))


def _text(svg: Element, text: str, x: float, top: int, anchor: str = "middle") -> Element:
    element = SubElement(svg, "text", {"text-anchor": anchor}, x=f"{x:.1f}", y=str(top + 16))
    element.text = text
    return element


def _column_width(word: str) -> float:
    return max(_width(_shown(word, _LONGEST_WORD)), _width("0.00"))


def _width(text: str) -> float:
    return cell_len(text) * _CHARACTER + _PADDING


def _shown(text: str, longest: int) -> str:
    return _NOT_IN_XML.sub(" ", text if len(text) <= longest else text[: longest - 1] + "…")

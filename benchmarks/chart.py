"""Draws accuracy against speed from the table in docs/accuracy.md, which holds the figures."""

import math
import re
from pathlib import Path

_DOCS = Path(__file__).parent.parent / "docs"
_ROW = re.compile(r"^\| ([^|]+) \| ([\d.]+)( published)? \| ([\d.]+) times? \|", re.M)
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 620, 20, 290
_SPEEDS, _ACCURACIES = (0.5, 1, 2, 5, 10, 20, 50, 100), (75, 80, 85, 90)


def x_of(speed: float) -> float:
    share = math.log(speed / _SPEEDS[0]) / math.log(_SPEEDS[-1] / _SPEEDS[0])
    return round(_LEFT + share * (_RIGHT - _LEFT), 1)


def y_of(accuracy: float) -> float:
    share = (accuracy - _ACCURACIES[0]) / (_ACCURACIES[-1] - _ACCURACIES[0])
    return round(_BOTTOM - share * (_BOTTOM - _TOP), 1)


def label(x: float, y: float, words: object, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def main() -> None:
    parts = ['<rect width="640" height="345" fill="white"/>']
    for speed in _SPEEDS:
        parts.append(f'<path d="M{x_of(speed)} {_TOP}V{_BOTTOM}" stroke="#e4e4e4"/>')
        parts.append(label(x_of(speed), _BOTTOM + 18, speed))
    for accuracy in _ACCURACIES:
        parts.append(f'<path d="M{_LEFT} {y_of(accuracy)}H{_RIGHT}" stroke="#e4e4e4"/>')
        parts.append(label(_LEFT - 8, y_of(accuracy) + 4, accuracy, "end"))
    parts.append(label(340, 332, "Speed on one core, in times the baseline's (log scale)"))
    parts.append(f'<g transform="rotate(-90)">{label(-155, 20, "Polarity accuracy, %")}</g>')
    for name, accuracy, published, speed in _ROW.findall((_DOCS / "accuracy.md").read_text()):
        x, y, fill = x_of(float(speed)), y_of(float(accuracy)), "white" if published else "#0b5cad"
        parts.append(f'<circle cx="{x}" cy="{y}" r="6" fill="{fill}" stroke="#0b5cad"/>')
        parts.append(label(x, y + 22, name))
    opening = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 345" width="640"'
    svg = f'<svg {opening} font-family="sans-serif" font-size="13">{"".join(parts)}</svg>\n'
    (_DOCS / "figures" / "accuracy-and-speed.svg").write_text(svg)


if __name__ == "__main__":
    main()

"""Draws ratios as bars on a logarithmic axis, in SVG."""

import math

LABELS, OCTAVE, LINE = 150, 64, 15
TICKS = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16]


def position(ratio: float) -> float:
    return LABELS + OCTAVE * math.log2(max(ratio, TICKS[0]) / TICKS[0])


def draw(suites: dict[str, dict[str, float]]) -> str:
    """Each bar starts at 1x: a win is green and points right, a loss is red and points left."""
    shapes, y, even = [], 2 * LINE, position(1)
    for title, ratios in suites.items():
        y += LINE
        shapes.append(f'<text x="4" y="{y}" font-weight="bold">{title}</text>')
        for name, ratio in ratios.items():
            y += LINE
            left, right = sorted((even, position(ratio)))
            colour = "#2a7f62" if ratio >= 1 else "#c0392b"
            shapes += [
                f'<text x="{LABELS - 8}" y="{y}" text-anchor="end">{name}</text>',
                f'<rect x="{left:.0f}" y="{y - 10}" width="{right - left:.0f}" height="11" fill="{colour}"/>',
                f'<text x="{right + 4:.0f}" y="{y}">{ratio:.2f}</text>',
            ]
    axis = [
        f'<path d="M{position(tick):.0f} {2 * LINE + 4}V{y + 4}" stroke="#ccc"/>'
        f'<text x="{position(tick):.0f}" y="{2 * LINE}" text-anchor="middle">{tick}x</text>'
        for tick in TICKS
    ]
    size = f'width="{position(TICKS[-1]) + OCTAVE:.0f}" height="{y + LINE}"'
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">',
        f'<rect {size} fill="white"/>',
        f'<text x="{LABELS}" y="{LINE - 2}">Times faster than the faster peer</text>',
    ]
    return "\n".join([*head, *axis, *shapes, "</svg>\n"])

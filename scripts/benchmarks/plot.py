"""A cactus plot in SVG: how many pairs each tool decides within a time for each."""

import math

LEFT, RIGHT, TOP, BOTTOM = 64, 600, 24, 316
TIMES = ["10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s", "10 s"]
LEAST_POWER = -5
COLOURS = ["#0072b2", "#d55e00"]


def x_of(seconds: float) -> int:
    decades = math.log10(max(seconds, 10**LEAST_POWER)) - LEAST_POWER
    return round(LEFT + (RIGHT - LEFT) * min(decades / (len(TIMES) - 1), 1))


def y_of(share: float) -> int:
    return round(BOTTOM - (BOTTOM - TOP) * share)


def text(x: float, y: float, anchor: str, words: str, colour: str = "#333") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def cactus(curves: dict[str, list[float]], total: int) -> str:
    """Each curve is the sorted times of the pairs that a tool decided."""
    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for decade, label in enumerate(TIMES):
        x = x_of(10 ** (LEAST_POWER + decade))
        parts += [f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#ddd"/>']
        parts += [text(x, BOTTOM + 18, "middle", label)]
    for percent in range(0, 101, 25):
        y = y_of(percent / 100)
        parts += [f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>']
        parts += [text(LEFT - 8, y + 4, "end", f"{percent}%")]
    caption = f"Share of {total:,} pairs decided within this time each"
    parts += [text((LEFT + RIGHT) / 2, BOTTOM + 42, "middle", caption)]
    for row, ((name, times), colour) in enumerate(zip(curves.items(), COLOURS, strict=False)):
        heights = {x_of(seconds): y_of(count / total) for count, seconds in enumerate(times, 1)}
        steps = "".join(f"H{x}V{y}" for x, y in heights.items())
        line = f'fill="none" stroke="{colour}" stroke-width="2"'
        parts += [f'<path d="M{LEFT} {BOTTOM}{steps}H{RIGHT}" {line}/>']
        parts += [text(RIGHT - 8, BOTTOM - 32 + 18 * row, "end", name, colour)]
    size = f'viewBox="0 0 {RIGHT + 32} {BOTTOM + 56}" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"])

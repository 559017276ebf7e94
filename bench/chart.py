"""Draws the headline rows as an SVG chart of speed-ups, on a logarithmic axis."""
import math
import statistics
from html import escape
from typing import Iterator

from report import Row, rounded

# A label, a group, the start of its cases, and the peers. The bar is against the fastest of those peers.
HEADLINES = [
    ("Evaluate a simple rule", "eval, simple", "", ["gcc -O2"]),
    ("", "eval, simple", "", ["Lua 5.4"]),
    ("Evaluate a mixed expression", "eval, mixed", "", ["gcc -O2"]),
    ("", "eval, mixed", "", ["Lua 5.4"]),
    ("Evaluate simple rules in a batch", "batch, simple", "", ["gcc -O3 loop"]),
    ("Evaluate mixed ones in a batch", "batch, mixed", "", ["gcc -O3 loop"]),
    ("Look up among equality rules", "lookup", "", ["switch"]),
    ("Launch a ready plan", "launch", "", ["NumPy", "PyTorch"]),
    *((name, "kernels", name, ["NumPy", "PyTorch"])
      for name in ("Add float32", "Add float16", "AddN of 8", "ReduceMax float32", "Softmax", "RmsNorm")),
]

WIDTH, LINE, TOP, BOTTOM = 760, 24, 44, 48
EVEN_X, PIXELS_PER_DOUBLING = 330, 60


def bars(rows: list[Row]) -> Iterator[tuple[str, str, float]]:
    for label, group, start, peers in HEADLINES:
        speedups = [min(map(row.speedup, peers)) for row in rows
                    if row.group == group and row.case.startswith(start) and set(peers) <= set(row.samples)]
        if speedups:
            yield label, " or ".join(peers), statistics.geometric_mean(speedups)


def x_of(speedup: float) -> float:
    return EVEN_X + PIXELS_PER_DOUBLING * math.log2(speedup)


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'


def draw(rows: list[Row], caption: str) -> str:
    drawn = list(bars(rows))
    bottom = TOP + LINE * len(drawn)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + BOTTOM}" '
             'font-family="sans-serif" font-size="13">',
             '<rect width="100%" height="100%" fill="white"/>',
             text(12, 24, "Times as fast as the peer, or the faster of two: geometric means, on one thread")]
    for tick in (0.5, 1, 2, 4, 8, 16):
        colour = "#555" if tick == 1 else "#ddd"
        parts += [f'<path d="M{x_of(tick):.0f} {TOP}V{bottom}" stroke="{colour}"/>',
                  text(x_of(tick), bottom + 16, f"{tick}×", "middle", "#555")]
    for index, (label, peer, speedup) in enumerate(drawn):
        y, (left, right) = TOP + LINE * index, sorted((EVEN_X, x_of(speedup)))
        colour = "#2f6fb3" if speedup >= 1 else "#c8552d"
        parts += [text(12, y + 16, label),
                  f'<rect x="{left:.0f}" y="{y + 4}" width="{right - left:.0f}" height="16" fill="{colour}"/>',
                  text(right + 6, y + 16, f"{rounded(float(f'{speedup:.2g}'))}× {peer}")]
    return "\n".join([*parts, text(12, bottom + 38, caption, colour="#555"), "</svg>\n"])

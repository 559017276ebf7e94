"""Draws the headline rows as an SVG chart of speed-ups, on a logarithmic axis."""
import math
import statistics
from html import escape
from typing import Iterator

from report import Row, rounded

# A label, a group, the start of its cases, and the peers. The bar is against the fastest of those peers.
HEADLINES = [
    ("Evaluate one test of a key", "eval, simple", "", ["gcc -O2"]),
    ("Evaluate one test of a key", "eval, simple", "", ["Lua 5.4"]),
    ("Evaluate a longer expression", "eval, mixed", "", ["gcc -O2"]),
    ("Evaluate a longer expression", "eval, mixed", "", ["Lua 5.4"]),
    ("One test, in a batch", "batch, simple", "", ["gcc -O3 loop"]),
    ("Longer expressions, in a batch", "batch, mixed", "", ["gcc -O3 loop"]),
    ("Find a key's rule", "lookup", "", ["switch"]),
    ("Dispatch a template's key", "dispatch", "", ["std::unordered_map"]),
    ("Launch an Add of 8 elements", "launch", "", ["NumPy", "PyTorch"]),
    *((name, "kernels", name, ["NumPy", "PyTorch"])
      for name in ("Add float32", "Add float16", "AddN of 8", "ReduceMax float32", "Softmax", "RmsNorm")),
]

WIDTH, LINE, TOP, BOTTOM = 860, 24, 68, 76
LABEL_X, PEER_X, VALUE_X = 12, 220, 420  # the columns of text, which end before the plot begins
LOWEST, HIGHEST, PLOT_X, PLOT_WIDTH = 0.25, 32, 445, 392
GREY = "#555"


def bars(rows: list[Row]) -> Iterator[tuple[str, str, float]]:
    for label, group, start, peers in HEADLINES:
        speedups = [min(map(row.speedup, peers)) for row in rows
                    if row.group == group and row.case.startswith(start) and set(peers) <= set(row.samples)]
        if speedups:
            yield label, " or ".join(peers), statistics.geometric_mean(speedups)


def x_of(speedup: float) -> float:
    return PLOT_X + PLOT_WIDTH * math.log(min(max(speedup, LOWEST), HIGHEST) / LOWEST, HIGHEST / LOWEST)


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = "#222", size: int = 13) -> str:
    return (f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}" font-size="{size}">'
            f'{escape(words)}</text>')


def draw(rows: list[Row], caption: str) -> str:
    drawn = list(bars(rows))
    bottom = TOP + LINE * len(drawn)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + BOTTOM}" '
             'font-family="sans-serif">',
             '<rect width="100%" height="100%" fill="white"/>',
             text(LABEL_X, 28, "How fast tilekey is, beside other ways to do the same work", size=17),
             text(LABEL_X, TOP - 8, "Work", colour=GREY), text(PEER_X, TOP - 8, "Compared with", colour=GREY),
             text(VALUE_X, TOP - 8, "Speed", "end", GREY)]
    for tick in (0.25, 0.5, 1, 2, 4, 8, 16, 32):
        parts += [f'<path d="M{x_of(tick):.0f} {TOP}V{bottom}" stroke="{GREY if tick == 1 else "#ddd"}"/>',
                  text(x_of(tick), bottom + 16, f"{tick}×", "middle", GREY)]
    for index, (label, peer, speedup) in enumerate(drawn):
        y, (left, right) = TOP + LINE * index, sorted((x_of(1), x_of(speedup)))
        colour = "#2f6fb3" if speedup >= 1 else "#c8552d"
        parts += [text(LABEL_X, y + 16, label), text(PEER_X, y + 16, peer),
                  text(VALUE_X, y + 16, f"{rounded(float(f'{speedup:.2g}'))}×", "end"),
                  f'<rect x="{left:.0f}" y="{y + 4}" width="{right - left:.0f}" height="16" fill="{colour}"/>']
    parts += [text(PLOT_X + PLOT_WIDTH / 2, bottom + 36, "Times as fast: above 1×, tilekey is faster", "middle", GREY),
              text(LABEL_X, bottom + 62, f"Geometric means on one thread, against the faster of two peers. {caption}.",
                   colour=GREY, size=11)]
    return "\n".join([*parts, "</svg>\n"])

"""Rows of samples, as harness.h describes them, and their table of medians and ratios."""
import json
import statistics
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Row:
    group: str
    case: str
    unit: str
    samples: dict[str, list[float]]
    goals: dict[str, float] = field(default_factory=dict)

    @classmethod
    def parse(cls, line: str) -> "Row":
        return cls(**json.loads(line))

    @property
    def subject(self) -> str:
        return next(iter(self.samples))

    @property
    def peers(self) -> list[str]:
        return list(self.samples)[1:]

    def median(self, name: str) -> float:
        return statistics.median(self.samples[name])

    def spread(self, name: str) -> float:
        """Half the distance between the quartiles, as a share of the median."""
        if len(self.samples[name]) < 2:
            return 0.0
        low, _, high = statistics.quantiles(self.samples[name])
        return (high - low) / 2 / self.median(name)

    def speedup(self, peer: str) -> float:
        return self.median(peer) / self.median(self.subject)

    def misses(self) -> list[str]:
        return [peer for peer, goal in self.goals.items() if self.speedup(peer) < goal]

    def summary(self) -> dict[str, Any]:
        return {**vars(self),
                "medians": {name: self.median(name) for name in self.samples},
                "spreads": {name: self.spread(name) for name in self.samples},
                "speedups": {peer: self.speedup(peer) for peer in self.peers}}


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"


def describe(row: Row) -> str:
    def timing(name: str) -> str:
        spread = f" ±{row.spread(name):.0%}" if len(row.samples[name]) > 1 else ""
        return f"    {name:<26}{rounded(row.median(name)):>14}{spread:<6}"

    lines = [f"  {row.case} ({row.unit})", timing(row.subject).rstrip()]
    for peer in row.peers:
        goal = f"  goal {row.goals[peer]:.3g}×" if peer in row.goals else ""
        lines.append(f"{timing(peer)}{rounded(row.speedup(peer)):>8}×{goal}{'  MISSED' * (peer in row.misses())}")
    return "\n".join(lines)


def mean_speedups(rows: list[Row]) -> dict[str, float]:
    """For each peer, the geometric mean over the rows that have it."""
    peers = dict.fromkeys(peer for row in rows for peer in row.peers)
    return {peer: statistics.geometric_mean(row.speedup(peer) for row in rows if peer in row.samples)
            for peer in peers}

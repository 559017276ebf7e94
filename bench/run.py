"""Runs every benchmark of a build folder, prints the table, and writes results.json and chart.svg there.

usage: run.py BUILD [FILTER]
"""
import json
import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Iterator

from chart import draw
from report import Row, describe, mean_speedups, rounded


def measure(build: Path, wanted: str) -> Iterator[list[Row]]:
    """The rows of each group."""
    programs = [[str(path)] for path in sorted(build.glob("bench/**/*_bench")) if path.is_file()]
    programs += [[sys.executable, str(Path(__file__).with_name(name)), str(build)]
                 for name in ("kernels.py", "importing.py")]
    # These two pin OpenBLAS to an older kernel, which would be unfair to NumPy.
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    # By default PyTorch's idle threads spin for 200 ms, on the cores that the next contender needs.
    environment["KMP_BLOCKTIME"] = "1"
    for program in programs:
        done = subprocess.run([*program, wanted], stdout=subprocess.PIPE, text=True, env=environment)
        if done.returncode != 0:
            sys.exit(f"{' '.join(program)} failed")
        rows = [Row.parse(line) for line in done.stdout.splitlines()]
        for group in dict.fromkeys(row.group for row in rows):
            yield [row for row in rows if row.group == group]


def machine(build: Path) -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {"cpu": model[1] if model else os.uname().machine, "cores": str(os.cpu_count()),
            "NumPy": version("numpy"), "PyTorch": version("torch"),
            "tilekey": subprocess.check_output([build / "tilekey", "--version"], text=True).strip()}


def main(build: Path, wanted: str = "") -> None:
    print("Medians of interleaved rounds, ± half the interquartile range; × is the peer's time over tilekey's.")
    rows: list[Row] = []
    for group in measure(build, wanted):
        print(f"\n{group[0].group}", *map(describe, group), sep="\n", flush=True)
        rows += group
        means = mean_speedups(group)
        if means and len(group) > 1:
            print("  geometric means: " + ", ".join(f"{peer} {rounded(mean)}×" for peer, mean in means.items()))
    if not rows:
        sys.exit(f"no benchmark's group/case contains '{wanted}'")

    goals, misses = sum(len(row.goals) for row in rows), sum(len(row.misses()) for row in rows)
    host = machine(build)
    caption = f"{host['tilekey']} on {host['cpu']}; NumPy {host['NumPy']}, PyTorch {host['PyTorch']}"
    (build / "chart.svg").write_text(draw(rows, caption), encoding="utf-8")
    results = {"machine": host, "rows": [row.summary() for row in rows]}
    (build / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    print(f"\n{goals - misses} of {goals} goals met; results.json and chart.svg are in {build}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:3])

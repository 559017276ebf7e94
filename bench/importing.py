"""Times planning an imported operator, beside the time T that g++ takes to build a program that only includes
<iostream>, and prints rows as harness.h describes them.

usage: importing.py BUILD [FILTER]
"""
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GROUP = "import"
PEER = "g++ on <iostream>"
ROUNDS = 7
EXAMPLE = Path(__file__).parents[1] / "examples" / "scale_custom"


def milliseconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return 1000 * (time.perf_counter() - start)


def main(build: Path, wanted: str = "") -> None:
    # In the order of their runs: the arguments after the operator's folder, and the goal as a share of T.
    plan = ["plan", "--in", "x=float16:8x2048"]
    sweep = ["sweep", "--plan-only", "--cases", "10000"]
    cases = {"first plan, with the header precompiled": (plan, 3.0), "the same again": (plan, 0.1),
             "a sweep of 10,000 plans, with its build": (sweep, 5.0)}
    if not any(wanted in f"{GROUP}/{case}" for case in cases):
        return

    samples: dict[str, list[float]] = {name: [] for name in [PEER, *cases]}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ.update(XDG_CACHE_HOME=name, CXX="g++")
        (scratch / "t.cpp").write_text("#include <iostream>\nint main() {}\n")
        milliseconds(build / "tilekey", "build", EXAMPLE, "--only", "host")
        milliseconds(build / "tilekey", "sweep", EXAMPLE, "--plan-only", "--cases", "1")
        for number in range(ROUNDS):
            samples[PEER].append(milliseconds("g++", scratch / "t.cpp", "-o", scratch / "t"))
            copy = shutil.copytree(EXAMPLE, scratch / str(number))
            for case, ((command, *flags), _) in cases.items():
                samples[case].append(milliseconds(build / "tilekey", command, copy, *flags))

    for case, (_, share) in cases.items():
        if wanted in f"{GROUP}/{case}":
            print(json.dumps({"group": GROUP, "case": case, "unit": "ms", "goals": {PEER: 1 / share},
                              "samples": {"tilekey": samples[case], PEER: samples[PEER]}}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:3])

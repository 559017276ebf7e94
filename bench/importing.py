"""Times planning and running an imported operator, beside the time T that g++ takes to build a program that only
includes <iostream>, and measures the memory of a run. Prints rows as harness.h describes them.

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
MIB = 1 << 20


def milliseconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return 1000 * (time.perf_counter() - start)


def zeros(scratch: Path, count: int) -> list[str]:
    """The flags of a run on that many float32."""
    path = scratch / f"{count}.bin"
    with path.open("wb") as file:
        file.truncate(4 * count)
    return ["--in", f"x={path}:float32:{count}", "--out", f"y={scratch}/y.bin"]


def time_commands(tilekey: Path, scratch: Path, wanted: str) -> None:
    # In the order of their runs: the arguments after the operator's folder, and the goal as a share of T.
    plan, run = ["plan", "--in", "x=float16:8x2048"], ["run", *zeros(scratch, 16384), "--checked"]
    sweep = ["sweep", "--plan-only", "--cases", "10000"]
    cases = {"first plan, with the header precompiled": (plan, 3.0), "the same again": (plan, 0.1),
             "a sweep of 10,000 plans, with its build": (sweep, 5.0),
             "from an edited kernel to a checked result": (run, 3.0), "that result again": (run, 0.1)}
    if not any(wanted in f"{GROUP}/{case}" for case in cases):
        return

    samples: dict[str, list[float]] = {name: [] for name in [PEER, *cases]}
    (scratch / "t.cpp").write_text("#include <iostream>\nint main() {}\n")
    milliseconds(tilekey, "build", EXAMPLE)
    milliseconds(tilekey, "sweep", EXAMPLE, "--plan-only", "--cases", "1")
    for number in range(ROUNDS):
        samples[PEER].append(milliseconds("g++", scratch / "t.cpp", "-o", scratch / "t"))
        copy = shutil.copytree(EXAMPLE, scratch / str(number))
        for case, ((command, *flags), _) in cases.items():
            if "edited" in case:
                with (copy / "op_kernel" / "scale_custom.cpp").open("a") as kernel:
                    kernel.write("// edited\n")
            samples[case].append(milliseconds(tilekey, command, copy, *flags))

    for case, (_, share) in cases.items():
        if wanted in f"{GROUP}/{case}":
            print(json.dumps({"group": GROUP, "case": case, "unit": "ms", "goals": {PEER: 1 / share},
                              "samples": {"tilekey": samples[case], PEER: samples[PEER]}}))


def measure_memory(tilekey: Path, scratch: Path, wanted: str) -> None:
    count = 1 << 24
    cases: dict[str, list[str]] = {"16M elements": [], "16M elements, checked": ["--checked"]}
    for case, flags in cases.items():
        if wanted not in f"{GROUP} memory/{case}":
            continue
        milliseconds(tilekey, "build", EXAMPLE, "--all")
        process = subprocess.Popen([tilekey, "run", EXAMPLE, *zeros(scratch, count), *flags])
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{case}: the run failed")
        beyond = (1024 * usage.ru_maxrss - 2 * 4 * count) / MIB
        print(json.dumps({"group": f"{GROUP} memory", "case": case, "unit": "MiB beyond the tensors", "goals": {},
                          "samples": {"tilekey": [beyond]}}))


def main(build: Path, wanted: str = "") -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(XDG_CACHE_HOME=name, CXX="g++")
        time_commands(build / "tilekey", Path(name), wanted)
        measure_memory(build / "tilekey", Path(name), wanted)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:3])

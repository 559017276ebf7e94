"""Times the built-in operators beside NumPy, PyTorch and memcpy, and prints rows as harness.h describes them.

usage: kernels.py BUILD [FILTER]

All contenders run in this process, in interleaved rounds, on the same arrays and the same number of threads.
"""
import ctypes
import functools
import itertools
import json
import os
import sys
import time
from ctypes import c_size_t, c_void_p
from pathlib import Path
from typing import Any, Callable

import numpy as np
import torch

from kernel_cases import Case, Peer, cases

sys.path.append(str(Path(__file__).parents[1] / "tests" / "numpy"))
from libtilekey import Array, CountingAllocator, Library, Plan  # noqa: E402

ROUNDS = 7
ROUND_SECONDS = 0.005

# Does the work a number of times.
Contender = Callable[[int], object]


@functools.cache
def operand(dtype: str, shape: tuple[int, ...], position: int) -> Array:
    """Positive, so that every function is defined. Each position among the inputs has values of its own."""
    values = np.asarray(np.random.default_rng(position).random(shape, np.float32) * 8 + 0.125)
    return np.asarray(values > 4 if dtype == "bool" else values, dtype)


def seconds_each(contender: Contender, times: int) -> float:
    start = time.perf_counter()
    contender(times)
    return (time.perf_counter() - start) / times


def measure(contenders: dict[str, Contender]) -> dict[str, list[float]]:
    """Seconds for each, once a round."""
    times = dict.fromkeys(contenders, 1)
    for name, contender in contenders.items():
        while seconds_each(contender, times[name]) * times[name] < ROUND_SECONDS:
            times[name] *= 2
    rounds = [{name: seconds_each(contenders[name], times[name]) for name in contenders} for _ in range(ROUNDS)]
    return {name: [seconds[name] for seconds in rounds] for name in contenders}


def print_row(group: str, case: str, unit: str, samples: dict[str, list[float]], goals: dict[str, float]) -> None:
    goals = {peer: goal for peer, goal in goals.items() if peer in samples}
    print(json.dumps({"group": group, "case": case, "unit": unit, "samples": samples, "goals": goals}), flush=True)


def checked_peer(name: str, peer: Peer, arguments: list[Any], plan: Plan) -> Contender:
    """Exits unless the peer gives what the plan does."""
    wanted = [output.copy() for output in plan.launch()]
    for output in plan.outputs:
        output.fill(0)
    returned = peer(*arguments)
    results = plan.outputs if returned is None else returned if isinstance(returned, tuple) else [returned]
    for got, want in zip(results, wanted, strict=True):
        if not np.array_equal(got, want) and not np.allclose(got, want, rtol=2e-3, atol=1e-5):
            sys.exit(f"{name} disagrees with tilekey")

    def repeat(times: int) -> None:
        for _ in itertools.repeat(None, times):
            peer(*arguments)
    return repeat


class Bench:
    def __init__(self, build: Path) -> None:
        self.path = str(build / "src" / "libtilekey.so")
        self.repeater = ctypes.CDLL(str(build / "bench" / "kernels" / "librepeat.so"))
        self.cores = len(os.sched_getaffinity(0))
        self.libraries = {threads: Library(self.path, threads) for threads in (1, self.cores)}

    def launcher(self, plan: Plan) -> Contender:
        def repeat(times: int) -> None:
            if self.repeater.repeat_launch(*plan.launch_arguments(), c_size_t(times)) != 0:
                sys.exit("a launch failed")
        return repeat

    def copier(self, arrays: list[Array]) -> Contender:
        """memcpy moves as many bytes as the arrays hold, reading half and writing half."""
        source, target = np.ones((2, sum(array.nbytes for array in arrays) // 2), np.uint8)
        return lambda times: self.repeater.repeat_memcpy(c_void_p(target.ctypes.data), c_void_p(source.ctypes.data),
                                                         c_size_t(source.nbytes), c_size_t(times))

    def run(self, case: Case) -> None:
        threads = self.cores if case.all_threads else 1
        torch.set_num_threads(threads)
        inputs = [operand(dtype, shape, position) for position, (dtype, shape) in enumerate(case.inputs)]
        plan = Plan(self.libraries[threads], case.op, inputs, **case.attrs)
        arrays = inputs + plan.outputs
        contenders = {"tilekey": self.launcher(plan)}
        for name, peer, arguments in [("NumPy", case.numpy, arrays),
                                      ("PyTorch", case.torch, [torch.from_numpy(array) for array in arrays])]:
            if peer:
                contenders[name] = checked_peer(f"{case.name}: {name}", peer, arguments, plan)
        if case.group == "kernels":
            contenders["memcpy"] = self.copier(arrays)
        unit, per_second = ("ns", 1e9) if case.group == "launch" else ("µs", 1e6)
        samples = {name: [each * per_second for each in seconds] for name, seconds in measure(contenders).items()}
        print_row(case.group, case.name, f"{unit}/call", samples, case.goals)

    def growth(self, op: str, other_inputs: list[tuple[str, tuple[int, ...]]]) -> None:
        """Time for each element, and the memory that planning and launching take besides the tensors."""
        contenders, held = {}, {}
        counts = {"40M elements": 10000 * 4096, "4M elements": 1000 * 4096}
        for name, count in counts.items():
            inputs = [operand(*spec, 0) for spec in [("float32", (count // 4096, 4096)), *other_inputs]]
            allocator = CountingAllocator()
            plan = Plan(Library(self.path, 1, allocator), op, inputs)
            plan.launch()
            contenders[name], held[name] = self.launcher(plan), [float(sum(allocator.sizes.values()))]
        samples = {name: [each * 1e9 / counts[name] for each in seconds]
                   for name, seconds in measure(contenders).items()}
        print_row("growth with elements", f"{op}, time", "ns/element", samples, {})
        print_row("growth with elements", f"{op}, memory besides tensors", "bytes", held, {})


def main(build: Path, wanted: str = "") -> None:
    bench = Bench(build)
    for case in cases():
        if wanted in f"{case.group}/{case.name}":
            bench.run(case)
    operand.cache_clear()
    growing: dict[str, list[Any]] = {"Add": [("float16", (4096,))], "ReduceMax": [], "Softmax": []}
    for op, other_inputs in growing.items():
        if wanted in f"growth with elements/{op}":
            bench.growth(op, other_inputs)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:3])

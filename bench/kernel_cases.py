"""The operator calls that kernels.py measures, each with NumPy's and PyTorch's fastest way to the same result.

A peer is called with the inputs and then the outputs, as its own arrays, and writes in place where it can.
"""
import functools
import itertools
import math
from dataclasses import dataclass, field
from typing import Any, Callable, Iterator, Optional

import numpy as np
import torch

Peer = Callable[..., Any]

SIZES = {"64K": (256, 256), "16M": (4096, 4096)}


@dataclass
class Case:
    group: str
    name: str
    op: str
    inputs: list[tuple[str, tuple[int, ...]]]  # the dtype and shape of each
    numpy: Optional[Peer]
    torch: Optional[Peer]
    attrs: dict[str, Any] = field(default_factory=dict)
    goals: dict[str, float] = field(default_factory=lambda: best_peer(0.95))
    all_threads: bool = False


def numpy_add_n(*arrays: Any) -> None:
    *x, y = arrays
    np.add(x[0], x[1], y)
    for term in x[2:]:
        np.add(y, term, y)


def torch_add_n(*tensors: Any) -> None:
    *x, y = tensors
    torch.add(x[0], x[1], out=y)
    for term in x[2:]:
        y.add_(term)


def numpy_extreme(find: Peer, dim: int, x: Any, y: Any, idx: Any) -> tuple[Any, Any]:
    """Picking by index is quicker than a second pass over x."""
    idx = find(x, dim)
    others = np.arange(len(y))
    return x[(idx, others) if dim == 0 else (others, idx)], idx


def torch_extreme(find: Peer, dim: int, x: Any, y: Any, idx: Any) -> Any:
    return find(x, dim)


def numpy_softmax(dim: int, x: Any, y: Any) -> None:
    np.exp(np.subtract(x, x.max(dim, keepdims=True), y), y)
    y *= 1 / y.sum(dim, keepdims=True)


def numpy_rms_norm(x: Any, gamma: Any, y: Any, epsilon: float = 1e-6) -> None:
    np.multiply(x, 1 / np.sqrt(np.einsum("ij,ij->i", x, x)[:, None] / x.shape[1] + epsilon), y)
    y *= gamma


def torch_rms_norm(x: Any, gamma: Any, y: Any) -> None:
    scale = torch.linalg.vector_norm(x, dim=1, keepdim=True).square_().div_(x.shape[1]).add_(1e-6).rsqrt_()
    torch.mul(x, scale, out=y).mul_(gamma)


def numpy_layer_norm(x: Any, gamma: Any, beta: Any, y: Any) -> None:
    numpy_rms_norm(np.subtract(x, x.mean(1, keepdims=True), y), gamma, y, 1e-5)
    y += beta


def numpy_sigmoid(x: Any, y: Any) -> None:
    np.divide(1, np.add(np.exp(np.negative(x, y), y), 1, y), y)


def numpy_gelu_tanh(x: Any, y: Any) -> None:
    slope = -2 * math.sqrt(2 / math.pi)
    np.multiply(np.add(np.multiply(np.square(x, y), 0.044715 * slope, y), slope, y), x, y)
    np.divide(x, np.add(np.exp(y, y), 1, y), y)


def into(function: Peer, **keywords: Any) -> Peer:
    return lambda *tensors: function(*tensors[:-1], out=tensors[-1], **keywords)


BINARY: dict[str, tuple[Peer, Peer]] = {
    "Add": (np.add, torch.add), "Sub": (np.subtract, torch.sub), "Mul": (np.multiply, torch.mul),
    "Div": (np.divide, torch.div), "Maximum": (np.maximum, torch.maximum), "Minimum": (np.minimum, torch.minimum),
    "Equal": (np.equal, torch.eq), "Less": (np.less, torch.lt),
}

UNARY: dict[str, tuple[Optional[Peer], Peer]] = {
    "Abs": (np.abs, torch.abs), "Neg": (np.negative, torch.neg), "Square": (np.square, torch.square),
    "Relu": (lambda x, y: np.maximum(x, 0, y), lambda x, out: torch.clamp_min(x, 0, out=out)),
    "Sqrt": (np.sqrt, torch.sqrt), "Rsqrt": (lambda x, y: np.divide(1, np.sqrt(x, y), y), torch.rsqrt),
    "Exp": (np.exp, torch.exp), "Log": (np.log, torch.log), "Tanh": (np.tanh, torch.tanh),
    "Sigmoid": (numpy_sigmoid, torch.sigmoid), "Gelu": (None, torch.nn.functional.gelu),
    "Sin": (np.sin, torch.sin), "Cos": (np.cos, torch.cos), "Tan": (np.tan, torch.tan),
}

EXTREMES: dict[str, tuple[Peer, Peer]] = {"ReduceMax": (np.argmax, torch.max), "ReduceMin": (np.argmin, torch.min)}
SUMS: dict[str, tuple[Peer, Peer]] = {"ReduceSum": (np.add.reduce, torch.sum), "ReduceMean": (np.mean, torch.mean)}


def best_peer(goal: float) -> dict[str, float]:
    return {"NumPy": goal, "PyTorch": goal}


def kernels(size: str, shape: tuple[int, int]) -> Iterator[Case]:
    x, half, row = ("float32", shape), ("float16", shape), ("float32", shape[1:])
    at_memory_speed = {"memcpy": 1 / 1.3} if size == "16M" else {}
    maximum = functools.partial(numpy_extreme, np.argmax, 1), functools.partial(torch_extreme, torch.max, 1)
    rows: list[tuple[str, str, list[Any], Peer, Peer, dict[str, float]]] = [
        ("Add float32", "Add", [x, x], np.add, into(torch.add), best_peer(1) | at_memory_speed),
        ("Add float16", "Add", [half, half], np.add, into(torch.add), best_peer(2 if size == "64K" else 1)),
        ("AddN of 8", "AddN", [x] * 8, numpy_add_n, torch_add_n, best_peer(1.6) | at_memory_speed),
        ("ReduceMax float32", "ReduceMax", [x], *maximum, best_peer(5)),
        ("ReduceMax float16", "ReduceMax", [half], *maximum, best_peer(5)),
        ("Softmax", "Softmax", [x], functools.partial(numpy_softmax, 1), into(torch.softmax, dim=1), best_peer(2)),
        ("RmsNorm", "RmsNorm", [x, row], numpy_rms_norm, torch_rms_norm, best_peer(2.5)),
        ("LayerNorm", "LayerNorm", [x, row, row], numpy_layer_norm,
         lambda x, gamma, beta, y: torch.layer_norm(x, gamma.shape, gamma, beta), best_peer(0.95)),
    ]
    for name, op, inputs, numpy_peer, torch_peer, goals in rows:
        yield Case("kernels", f"{name}, {size}", op, inputs, numpy_peer, torch_peer, goals=goals)
        if size == "16M" and "float16" not in name:
            yield Case("kernels on all threads", f"{name}, {size}", op, inputs, None, torch_peer, all_threads=True)


def element_wise(size: str, shape: tuple[int, int]) -> Iterator[Case]:
    def case(name: str, op: str, inputs: list[Any], numpy: Optional[Peer], peer: Peer, **attrs: Any) -> Case:
        return Case("element-wise", f"{name}, {size}", op, inputs, numpy, peer, attrs)

    x = ("float32", shape)
    for op, (numpy_peer, torch_peer) in BINARY.items():
        yield case(op, op, [x, x], into(numpy_peer), into(torch_peer))
    for op, (maybe_numpy, torch_peer) in UNARY.items():
        yield case(op, op, [x], maybe_numpy, into(torch_peer))
    yield case("Gelu by tanh", "Gelu", [x], numpy_gelu_tanh, into(torch.nn.functional.gelu, approximate="tanh"),
               approximate="tanh")
    yield case("Select", "Select", [("bool", shape), x, x], lambda *arrays: np.where(*arrays[:3]), into(torch.where))
    for dtype in ("float16", "int32", "float64"):
        yield case(f"Cast to {dtype}", "Cast", [x], lambda x, y: np.copyto(y, x, "unsafe"), lambda x, y: y.copy_(x),
                   dtype=dtype)
    for name, other in [("a row", ("float32", shape[1:])), ("a column", ("float32", (shape[0], 1))),
                        ("a scalar", ("float32", ())), ("int16", ("int16", shape))]:
        yield case(f"Mul by {name}", "Mul", [x, other], np.multiply, into(torch.mul))


def reductions(size: str, shape: tuple[int, int]) -> Iterator[Case]:
    for along, dim, dims in [("rows", 1, shape), ("columns", 0, shape), ("one row", 1, (1, math.prod(shape)))]:
        peers = {op: (into(first, axis=dim), into(second, dim=dim)) for op, (first, second) in SUMS.items()}
        for op, (first, second) in EXTREMES.items():
            peers[op] = functools.partial(numpy_extreme, first, dim), functools.partial(torch_extreme, second, dim)
        peers["Softmax"] = functools.partial(numpy_softmax, dim), into(torch.softmax, dim=dim)
        for op, (first, second) in peers.items():
            yield Case("reductions", f"{op} of {along}, {size}", op, [("float32", dims)], first, second, {"dim": dim})


def cases() -> list[Case]:
    found = [Case("launch", "Add of 8 elements", "Add", [("float32", (8,))] * 2, np.add, into(torch.add),
                  goals={"NumPy": 3})]
    for family, size in itertools.product((kernels, element_wise, reductions), SIZES.items()):
        found += family(*size)
    groups = [case.group for case in found]
    return sorted(found, key=lambda case: groups.index(case.group))

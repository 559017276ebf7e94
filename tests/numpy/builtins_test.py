"""Runs every built-in operator beside NumPy.

usage: builtins_test.py LIBRARY [unittest's arguments]
"""
import itertools
import math
import os
import sys
import unittest
import zlib

try:
    import numpy as np
except ModuleNotFoundError:
    sys.exit(77)  # skipped; decided here, since NumPy may be installed after the build is configured

from libtilekey import Library, Plan, Refused, dtype_name
from values import COMPLEXES, EVERY, FLOATS, INTEGERS, NUMBERS, REALS, differences, load, sample, store

LIBRARY = Library(sys.argv.pop(1), threads=3)

SHAPES = [(), (0,), (1,), (7,), (3, 0, 2), (33,), (5, 67), (2, 3, 1031)]

BROADCASTS = [((5, 3), (3,)), ((700, 3), (700, 1)), ((9, 130), (130,)), ((9, 1), (1, 1100)), ((), (2100,)),
              ((2, 1, 5, 1, 3), (4, 1, 6, 1)), ((3, 1, 70), (1, 5, 70)), ((0, 4), (1, 4)), ((1, 1), (1,)),
              ((900, 5), (1, 5))]

AXES = [((), 0), ((1,), -1), ((5, 3), 1), ((4, 67), -1), ((3, 9001), 1), ((0, 5), 1), ((67, 4), 0), ((1001, 3), 0),
        ((3, 21, 35), 1), ((2, 19, 1100), -2), ((4, 5, 0), 1), ((6, 1, 3), 1)]

# The vendor's table: the promotion of the dtype of each row with that of each column.
ABBREVIATIONS = dict(f32="float32", f16="float16", b16="bfloat16", s8="int8", u8="uint8", s16="int16", u16="uint16",
                     s32="int32", u32="uint32", s64="int64", u64="uint64", b="bool", c32="complex32", c64="complex64")
PROMOTION = """
    f32 f32 f32 f32 f32 f32 -   f32 -   f32 -   f32 c64 c64
    f32 f16 f32 f16 f16 f16 -   f16 -   f16 -   f16 c32 c64
    f32 f32 b16 b16 b16 b16 -   b16 -   b16 -   b16 c32 c64
    f32 f16 b16 s8  s16 s16 -   s32 -   s64 -   s8  c32 c64
    f32 f16 b16 s16 u8  s16 -   s32 -   s64 -   u8  c32 c64
    f32 f16 b16 s16 s16 s16 -   s32 -   s64 -   s16 c32 c64
    -   -   -   -   -   -   u16 -   -   -   -   -   -   -
    f32 f16 b16 s32 s32 s32 -   s32 -   s64 -   s32 c32 c64
    -   -   -   -   -   -   -   -   u32 -   -   -   -   -
    f32 f16 b16 s64 s64 s64 -   s64 -   s64 -   s64 c32 c64
    -   -   -   -   -   -   -   -   -   -   u64 -   -   -
    f32 f16 b16 s8  u8  s16 -   s32 -   s64 -   b   c32 c64
    c64 c32 c32 c32 c32 c32 -   c32 -   c32 -   c32 c32 c64
    c64 c64 c64 c64 c64 c64 -   c64 -   c64 -   c64 c64 c64
""".split()

erfc = np.vectorize(math.erfc, otypes=[float])


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gelu(x):
    x = np.maximum(x.astype(float), -50)
    return x * (0.5 * erfc(-x / math.sqrt(2)))


def gelu_tanh(x):
    x = np.maximum(x, -50)
    return x * sigmoid(2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))


BINARY = {"Add": (np.add, EVERY), "Sub": (np.subtract, NUMBERS), "Mul": (np.multiply, EVERY),
          "Div": (np.divide, FLOATS + COMPLEXES), "Maximum": (np.maximum, REALS + ["bool"]),
          "Minimum": (np.minimum, REALS + ["bool"]), "Equal": (np.equal, EVERY), "Less": (np.less, REALS + ["bool"])}

EXACT_UNARY = {"Abs": (np.abs, REALS), "Neg": (np.negative, NUMBERS), "Square": (np.square, NUMBERS),
               "Relu": (lambda x: np.maximum(x, x.dtype.type(0)), REALS), "Sqrt": (np.sqrt, FLOATS)}

# With the error that the manual allows, in ulps.
ROUNDED_UNARY = {"Rsqrt": (lambda x: 1 / np.sqrt(x), 2), "Exp": (np.exp, 1), "Log": (np.log, 2), "Tanh": (np.tanh, 3),
                 "Sigmoid": (sigmoid, 3), "Sin": (np.sin, 3), "Cos": (np.cos, 3), "Tan": (np.tan, 5)}

OTHERS = ["Select", "AddN", "Gelu", "Cast", "ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin", "Softmax", "RmsNorm",
          "LayerNorm", "ScatterAdd", "TransData"]


def precise(array):
    values = load(array)
    return values.astype(np.clongdouble if values.dtype.kind == "c" else np.longdouble)


def split_axis(array, axis, size):
    """Pads an axis with zeros to whole blocks, and makes it two: the blocks, and the place in one."""
    padded = np.pad(array, [(0, -array.shape[k] % size if k == axis else 0) for k in range(array.ndim)])
    return padded.reshape(array.shape[:axis] + (padded.shape[axis] // size, size) + array.shape[axis + 1:])


def blocked(x, plain, stored, c0):
    if stored == "FRACTAL_NZ":
        fractals = split_axis(split_axis(x, x.ndim - 1, c0), x.ndim - 2, 16)
        return np.moveaxis(fractals, -2, -4)
    order = "NCDHW" if x.ndim == 5 else "NCHW"
    channels = split_axis(x.transpose([(order if plain == "ND" else plain).index(axis) for axis in order]), 1, c0)
    if stored == "FRACTAL_Z":
        fractals = split_axis(channels, 0, 16).transpose(2, 4, 5, 0, 1, 3)
        return fractals.reshape(math.prod(fractals.shape[:3]), *fractals.shape[3:])
    return channels.transpose((0, 1, 3, 4, 2) if stored == "NC1HWC0" else (0, 3, 1, 4, 5, 2))


class Builtins(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(zlib.crc32(self.id().encode()))
        np.seterr(all="ignore")

    def sample(self, name, shape, edges=0.25):
        return sample(self.random, name, shape, edges)

    def check(self, op, inputs, wants, name, ulps=0, scale=None, **attrs):
        """The first output must have the dtype `name`."""
        outputs = Plan(LIBRARY, op, inputs, **attrs).launch()
        call = f"{op}{[(dtype_name(x.dtype), x.shape) for x in inputs]} {attrs}"
        self.assertEqual(dtype_name(outputs[0].dtype), name, call)
        for got, want in zip(outputs, wants, strict=True):
            self.assertEqual(got.shape, np.shape(want), call)
            for at in map(tuple, np.argwhere(differences(got, want, ulps, scale))):
                given = [load(x)[at] for x in inputs if x.shape == got.shape]
                self.fail(f"{call} at {at}: {given} gave {load(got)[at]!r}, not {np.asarray(want)[at]!r}")

    def check_binary(self, op, x1, x2, promoted):
        want = BINARY[op][0](*(load(store(load(x), promoted)) for x in (x1, x2)))
        self.check(op, [x1, x2], [want], "bool" if op in ("Equal", "Less") else promoted)

    def test_every_operator_is_compared(self):
        self.assertCountEqual(LIBRARY.operators(),
                              [*BINARY, *EXACT_UNARY, *ROUNDED_UNARY, *OTHERS, "Conv2D", "DepthwiseConv2D"])

    def test_binary(self):
        for op, (_, dtypes) in BINARY.items():
            for name, shape in itertools.product(dtypes, SHAPES):
                self.check_binary(op, self.sample(name, shape), self.sample(name, shape), name)

    def test_broadcasting(self):
        mixes = [(name, name, name) for name in ("int8", "float16", "float32", "int64", "complex128")]
        mixes += [("int8", "float64", "float64"), ("int32", "float16", "float16"),
                  ("float64", "complex64", "complex128")]
        for op, (first, second, promoted), shapes in itertools.product(("Sub", "Equal"), mixes, BROADCASTS):
            for shape1, shape2 in (shapes, reversed(shapes)):
                self.check_binary(op, self.sample(first, shape1), self.sample(second, shape2), promoted)

    def test_random_broadcasts(self):
        for _ in range(300):
            full = self.random.choice([1, 2, 3, 7, 66], self.random.integers(1, 4))
            shapes = [np.where(self.random.random(len(full)) < 0.4, 1, full) for _ in range(3)]
            inputs = [self.sample(name, shape) for name, shape in zip(("bool", "int16", "int32"), shapes)]
            self.check("Select", inputs, [np.where(*inputs)], "int32")

    def test_all_promotion_cells(self):
        for (first, second), cell in zip(itertools.product(ABBREVIATIONS.values(), repeat=2), PROMOTION, strict=True):
            x1, x2 = self.sample(first, (3, 41)), self.sample(second, (41,))
            for op, (_, dtypes) in BINARY.items():
                if ABBREVIATIONS.get(cell) in dtypes:
                    self.check_binary(op, x1, x2, ABBREVIATIONS[cell])
                else:
                    with self.assertRaisesRegex(Refused, ABBREVIATIONS.get(cell, f"{first}.*{second}")):
                        Plan(LIBRARY, op, [x1, x2])

    def test_select(self):
        for name, shape in itertools.product(EVERY, SHAPES):
            inputs = [self.sample(dtype, shape) for dtype in ("bool", name, name)]
            self.check("Select", inputs, [np.where(*map(load, inputs))], name)

    def test_exact_unary(self):
        for op, (function, dtypes) in EXACT_UNARY.items():
            for name, shape in itertools.product(dtypes, SHAPES):
                x = self.sample(name, shape)
                self.check(op, [x], [function(load(x))], name)

    def test_rounded_unary(self):
        for (op, (function, ulps)), name, shape in itertools.product(ROUNDED_UNARY.items(), FLOATS, SHAPES):
            x = self.sample(name, shape)
            self.check(op, [x], [function(precise(x))], name, ulps if x.itemsize > 2 else 1)

    def test_trigonometry_of_integers(self):
        for op, name in itertools.product(("Sin", "Cos", "Tan"), ("int32", "int64")):
            x = self.sample(name, (300,))
            self.check(op, [x], [ROUNDED_UNARY[op][0](x.astype(float))], "float32", 1)

    def test_gelu(self):
        for name, shape in itertools.product(FLOATS, SHAPES):
            x = self.sample(name, shape)
            self.check("Gelu", [x], [gelu(load(x))], name, 8 if name == "float32" else 1 if x.itemsize == 2 else 500)
            self.check("Gelu", [x], [gelu_tanh(precise(x))], name, 4, precise(x), approximate="tanh")

    def test_cast(self):
        for source, target, shape in itertools.product(EVERY, EVERY, [(), (0,), (2500,)]):
            x = self.sample(source, shape)
            self.check("Cast", [x], [load(x)], target, dtype=target)

    def test_cast_rounds_once(self):
        for source, target, bits in [("float64", "float16", 11), ("float64", "bfloat16", 8), ("int32", "bfloat16", 8),
                                     ("int64", "bfloat16", 8), ("uint64", "bfloat16", 8), ("int64", "float32", 24)]:
            top = {"float64": 50, "int32": 30}.get(source, 62)
            x = np.array([2**top + 2**(top - bits) + nudge for nudge in (-1, 0, 1)], source)
            x = x / 2.0**top if source == "float64" else x
            self.check("Cast", [x], [x], target, dtype=target)

    def check_sum(self, op, inputs, terms, axis, **attrs):
        name, keep = dtype_name(inputs[0].dtype), attrs.get("keep_dim", False)
        if name in INTEGERS:
            self.check(op, inputs, [terms.sum(axis, terms.dtype, keepdims=keep)], name, **attrs)
            return
        total = np.mean if op == "ReduceMean" and precise(terms).size else np.sum
        want, scale = (total(values, axis, keepdims=keep) for values in (precise(terms), np.abs(precise(terms))))
        self.check(op, inputs, [want], name, 1 if name in ("float16", "bfloat16", "complex32") else 4, scale, **attrs)

    def test_add_n(self):
        for name, count, shape in itertools.product(NUMBERS, (1, 2, 8, 21), [(), (0,), (3, 5), (1100,)]):
            inputs = [self.sample(name, shape, edges=0) for _ in range(count)]
            self.check_sum("AddN", inputs, np.stack(inputs), 0)

    def test_sums(self):
        for op, dtypes in (("ReduceSum", NUMBERS), ("ReduceMean", FLOATS + COMPLEXES)):
            for name, (shape, dim) in itertools.product(dtypes, AXES):
                x = self.sample(name, shape, edges=0)
                self.check_sum(op, [x], x, dim if shape else None, dim=dim, keep_dim=bool(self.random.integers(2)))

    def test_sums_of_nothing_and_of_non_numbers(self):
        for name, dim in itertools.product(FLOATS, (0, 1)):
            empty = self.sample(name, (0, 3) if dim == 0 else (3, 0))
            self.check("ReduceSum", [empty], [np.zeros(3)], name, dim=dim)
            self.check("ReduceMean", [empty], [np.full(3, np.nan)], name, dim=dim)
            odd = np.array([[1, np.inf, np.inf], [np.inf, 2, -np.inf], [np.inf, -np.inf, np.nan]])
            self.check("ReduceSum", [store(odd, name)], [odd.sum(dim)], name, dim=dim)

    def test_extremes(self):
        for (op, value, index), name, (shape, dim), edges in itertools.product(
                [("ReduceMax", np.max, np.argmax), ("ReduceMin", np.min, np.argmin)], REALS, AXES, (0, 0.1)):
            x = self.sample(name, shape, edges)
            wants = [function(load(x), dim if shape else None, keepdims=edges > 0) for function in (value, index)]
            self.check(op, [x], wants, name, dim=dim, keep_dim=edges > 0)

    def test_softmax(self):
        for name, (shape, dim), edges in itertools.product(FLOATS, AXES, (0, 0.02)):
            x = self.sample(name, shape, edges)
            axis = dim if shape else None
            values = load(x).astype(np.float64 if name == "float64" else np.float32)
            powers = np.exp(precise(values - values.max(axis, keepdims=True)))
            self.check("Softmax", [x], [powers / powers.sum(axis, keepdims=True)], name,
                       8 if x.itemsize > 2 else 1, dim=dim)

    def test_norms(self):
        shapes = [((), 0), ((3, 1), 1), ((0, 5), 1), ((5, 0), 1), ((4, 67), 1), ((2, 3, 5), 2), ((2, 2500), 1)]
        for name, weights, (shape, rank) in itertools.product(FLOATS, ("float16", "float32"), shapes):
            x = store(load(self.sample(name, shape, edges=0)) + 10, name)
            gamma, beta = (self.sample(weights, shape[len(shape) - rank:], edges=0) for _ in range(2))
            axes, count = tuple(range(-rank, 0)), max(gamma.size, 1)
            for op, inputs, shift in (("RmsNorm", [x, gamma], 0), ("LayerNorm", [x, gamma, beta], precise(beta))):
                centred = precise(x) - (precise(x).sum(axes, keepdims=True) / count if op == "LayerNorm" else 0)
                factor = precise(gamma) / np.sqrt((centred**2).sum(axes, keepdims=True) / count + 0.125)
                scale = (np.abs(precise(x)) + 10) * np.abs(factor) + np.abs(shift)
                self.check(op, inputs, [centred * factor + shift], name, 4 if x.itemsize > 2 else 1, scale,
                           epsilon=0.125)

    def test_scatter_add(self):
        cases = [((5,), (40,)), ((4, 3, 2), (2, 5)), ((3, 7), ()), ((3, 7), (0,)), ((2, 0), (3,))]
        for name, index_type, (shape, picks) in itertools.product(NUMBERS, ("int32", "int64"), cases):
            x, updates = self.sample(name, shape), self.sample(name, picks + shape[1:])
            indices = self.random.integers(0, shape[0], picks, index_type)
            want = load(x).copy()
            for at in np.ndindex(picks):
                want[indices[at]] = load(store(want[indices[at]] + load(updates)[at], name))
            self.check("ScatterAdd", [x, indices, updates], [want], name)

    def test_trans_data(self):
        cases = [(plain, stored, shape) for plain in ("ND", "NCHW", "NHWC", "HWCN")
                 for stored in ("NC1HWC0", "FRACTAL_Z") for shape in ((2, 19, 3, 17), (1, 1, 1, 1), (2, 0, 3, 4))]
        cases += [(plain, "NDC1HWC0", (2, 17, 3, 2, 18)) for plain in ("ND", "NCDHW", "NDHWC")]
        cases += [("ND", "FRACTAL_NZ", shape) for shape in ((20, 28), (2, 3, 16, 32), (0, 5), (300, 700))]
        for (plain, stored, shape), (name, c0) in itertools.product(
                cases, [("int8", 32), ("float16", 16), ("float32", 8), ("int64", 5), ("complex128", 16)]):
            x = self.sample(name, shape)
            want = np.ascontiguousarray(blocked(x, plain, stored, c0))
            self.check("TransData", [x], [want], name, src_format=plain, dst_format=stored, c0=c0)
            self.check("TransData", [want], [x], name, src_format=stored, dst_format=plain, origin_shape=list(shape))

    def test_trans_data_between_plain_formats(self):
        x = self.sample("int16", (2, 3, 4, 5))
        for source, target in itertools.product(("NCHW", "NHWC", "HWCN"), ("NCHW", "NHWC", "HWCN", "ND")):
            want = x if target == "ND" else x.transpose([source.index(axis) for axis in target])
            self.check("TransData", [x], [want], "int16", src_format=source, dst_format=target)

    def test_large_tensors(self):
        """These take many blocks, and outputs are streamed."""
        x = self.random.standard_normal((1031, 2053), np.float32)
        row, column, whole = x[0].astype(np.float16), x[:, :1].copy(), x.reshape(-1)
        for op, inputs, want in [("Add", [x, x], x + x), ("Mul", [x, row], x * row), ("Sub", [column, x], column - x),
                                 ("AddN", [x, x, x], x + x + x), ("Abs", [x], np.abs(x))]:
            np.testing.assert_array_equal(Plan(LIBRARY, op, inputs).launch()[0], want, op)
        # These are too small to stream, and their blocks start inside rows.
        for other in (x[1], column[:300], x[0, 0]):
            for op, function in [("Sub", np.subtract), ("Less", np.less)]:
                got = Plan(LIBRARY, op, [x[:300], np.asarray(other)]).launch()[0]
                np.testing.assert_array_equal(got, function(x[:300], other), op)
        for values, dim in itertools.product((x, whole, whole.astype(np.float16), whole[:-3].reshape(-1, 4)), (0, -1)):
            for got, want in zip(Plan(LIBRARY, "ReduceMax", [values], dim=dim).launch(), (np.max, np.argmax)):
                np.testing.assert_array_equal(got, want(values, dim))
            for deterministic in (False, True):
                got = Plan(LIBRARY, "ReduceSum", [values], deterministic, dim=dim).launch()[0]
                np.testing.assert_allclose(got, values.sum(dim, np.float64), 1e-3, 1e-3)


if __name__ == "__main__":
    if os.environ.get("TILEKEY_ISA", LIBRARY.isa) != LIBRARY.isa:
        print(f"skipped: this processor runs {LIBRARY.isa}")
        sys.exit(77)
    unittest.main()

"""Seeded test values for every dtype, and NumPy's stand-ins for the dtypes that it lacks."""
import numpy as np

from libtilekey import BFLOAT16, COMPLEX32, dtype_name

INTEGERS = [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]
FLOATS = ["float16", "bfloat16", "float32", "float64"]
COMPLEXES = ["complex32", "complex64", "complex128"]
REALS = INTEGERS + FLOATS
NUMBERS = REALS + COMPLEXES
EVERY = NUMBERS + ["bool"]

PART = {"complex32": "float16", "complex64": "float32", "complex128": "float64"}
EPSILON = {"float16": 2.0**-10, "bfloat16": 2.0**-7, "float32": 2.0**-23, "float64": 2.0**-52}
SMALLEST = {"float16": 2.0**-24, "bfloat16": 2.0**-133, "float32": 2.0**-149, "float64": 2.0**-1074}

FLOAT_EDGES = [0, 1, 0.5, 1.5, 2.5, 127.9, 255.5, 65504, 65520, 2.0**31, 2.0**32, 2.0**63, 2.0**64, 88.7, 104, 709.7,
               746, np.pi, np.pi / 2, 1e5, 1e9, 1e22, 3.4e38, 1.7e308, 1e-40, 1e-310, 6e-8, np.inf, np.nan]


def combine(real, imaginary, dtype):
    result = np.empty(np.shape(real), dtype)
    result.real, result.imag = real, imaginary
    return result


def load(array):
    """The values of an array, in a dtype that NumPy computes with."""
    if array.dtype == BFLOAT16:
        return np.asarray(array.view(np.uint16).astype(np.uint32) << np.uint32(16)).view(np.float32)
    if array.dtype == COMPLEX32:
        parts = array.reshape(-1).view(np.float16)
        return combine(parts[0::2], parts[1::2], np.complex64).reshape(array.shape)
    return array


def round_to(values, name):
    """Rounds once, by scaling to a whole number, since NumPy's own casts may round twice."""
    exponent = np.frexp(values := values.astype(np.longdouble))[1]
    step = np.maximum(np.ldexp(np.longdouble(EPSILON[name]), exponent - 1), SMALLEST[name])
    return np.rint(values / step) * step


def saturate(values, name):
    limits = np.iinfo(name)
    whole = np.trunc(np.nan_to_num(values.astype(np.longdouble)))
    return np.clip(whole, np.longdouble(limits.min), np.longdouble(limits.max)).astype(name)


def store(values, name):
    """An array of the named dtype, converted as Cast should."""
    shape, values = np.shape(values), np.asarray(values).reshape(-1)
    if name == "bool":
        return (values != 0).reshape(shape)
    if name in COMPLEXES:
        parts = np.stack([store(values.real, PART[name]), store(values.imag, PART[name])], axis=-1)
        return parts.view(COMPLEX32 if name == "complex32" else name).reshape(shape)
    if name in INTEGERS:
        return saturate(values.real, name).reshape(shape)
    rounded = round_to(values.real, name)
    if name == "bfloat16":
        bits = rounded.astype(np.float32).view(np.uint32) >> 16
        return bits.astype(np.uint16).view(BFLOAT16).reshape(shape)
    return rounded.astype(np.float64).astype(name).reshape(shape)


def sample(random, name, shape, edges=0.25):
    """Ordinary values, with about the share `edges` of awkward ones."""
    count = int(np.prod(shape))
    awkward = random.random(count) < edges
    if name == "bool":
        return (random.random(count) < 0.5).reshape(shape)
    if name in COMPLEXES:
        real, imaginary = (load(sample(random, PART[name], shape, edges)) for _ in range(2))
        return store(combine(real, imaginary, np.complex128), name)
    if name in INTEGERS:
        limits = np.iinfo(name)
        anywhere = random.integers(limits.min, limits.max, count, name, endpoint=True)
        values = anywhere >> random.integers(0, limits.bits, count, name)
        values[awkward] = random.choice(np.array([0, 1, limits.min, limits.max], name), awkward.sum())
        return values.reshape(shape)
    values = random.standard_normal(count) * 3
    values[awkward] = random.choice(FLOAT_EDGES, awkward.sum()) * random.choice([-1, 1], awkward.sum())
    return store(values.reshape(shape), name)


def differences(got, want, ulps=0, scale=None):
    """Where `got` is more than `ulps` from `want`, counted in ulps of `scale` if that is given."""
    name = dtype_name(got.dtype)
    found, wanted = load(got), load(store(want, name))
    if name in COMPLEXES:
        found, wanted = (np.stack([values.real, values.imag]) for values in (found, wanted))
    same = (found == wanted) | ((found != found) & (wanted != wanted))
    if ulps and name not in INTEGERS:
        part = PART.get(name, name)
        size = np.abs(wanted if scale is None else scale).astype(np.longdouble)
        same |= np.isfinite(size) & (np.abs(found - wanted) <= ulps * np.maximum(size * EPSILON[part], SMALLEST[part]))
    return ~(same.all(axis=0) if name in COMPLEXES else same)

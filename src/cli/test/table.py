"""Reads a table of system tests, and draws the inputs of its rows. golden.py loads this as a module.

A cell is a Python expression. Most have an entry for each operand, and for a dynamic operand a list of them.
A list that is too short repeats its last entry.
"""
import csv
import math
import zlib
from typing import Any, Callable

import numpy

Row = dict[str, str]
Tensor = dict[str, Any]

NEEDED_COLUMNS = ("input_shapes", "input_dtypes", "output_shapes", "output_dtypes")
USUAL_RANGE = (-2, 2)
DTYPE_NAMES = {"float": "float32", "double": "float64", "fp16": "float16", "fp32": "float32", "fp64": "float64",
               "bf16": "bfloat16"}


def read(path: str) -> list[Row]:
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
        lines = [[text.strip() for text in line] for line in csv.reader(file, skipinitialspace=True)]
    header, *rows = [line for line in lines if any(line)] or [[]]
    for column in NEEDED_COLUMNS:
        if column not in header:
            raise ValueError(f"its first line names no column {column}; it must be UTF-8, with commas between cells")
    named = [dict(zip(header, row)) for row in rows]
    return [{**row, "testcase_name": row.get("testcase_name") or f"row {i}"} for i, row in enumerate(named, 1)]


def cell(row: Row, column: str) -> Any:
    try:
        return eval(row.get(column) or "None", {"inf": math.inf, "nan": math.nan})
    except Exception as error:
        raise ValueError(f"cannot read {column}, which is {row[column]}: {error}") from None


def is_list(value: Any) -> bool:
    return isinstance(value, (list, tuple)) and len(value) > 0


def is_nested(value: Any) -> bool:
    return is_list(value) and any(isinstance(part, (list, tuple)) for part in value)


def entry(value: Any, place: tuple[int, int], is_group: Callable[[Any], bool] = is_list) -> Any:
    for index in place:
        value = value[min(index, len(value) - 1)] if is_group(value) else value
    return value


def members(shapes: Any) -> list[Any]:
    return [] if shapes is None else list(shapes) if is_nested(shapes) else [shapes]


# ---- What a row describes ----

def reason_to_skip(row: Row, chip: str) -> str:
    chips = [name.lower() for name in cell(row, "soc_series") or ()]
    wanted = [name for name in chips if not name.startswith("-")]
    if row.get("is_enabled", "").lower() in ("0", "false"):
        return "is_enabled turns it off"
    if "-" + chip.lower() in chips or (wanted and chip.lower() not in wanted):
        return f"soc_series leaves out {chip}"
    if cell(row, "manual_input_binaries") or cell(row, "manual_golden_binaries"):
        return "its data comes from files"
    if cell(row, "output_shape_unknown_indexes"):
        return "an output's shape depends on the data"
    return ""


def tensors(row: Row, side: str) -> list[Tensor]:
    if row[side + "_shapes"].isidentifier():  # the name of a rule, such as ELEWISE, for which inference stands in
        return []
    shapes, origins, dtypes, formats, origin_formats = (
        cell(row, f"{side}_{what}") or () for what in ("shapes", "ori_shapes", "dtypes", "formats", "ori_formats"))
    found = []
    for operand, given in enumerate(shapes):
        origin = members(origins[operand]) if operand < len(origins) else []
        for member, shape in enumerate(members(given)):
            place = operand, member
            dtype = entry(dtypes, place)
            layout = entry(formats, place) or entry(origin_formats, place) or "ND"
            found.append({"place": place, "is_member": is_nested(given), "dtype": DTYPE_NAMES.get(dtype, dtype),
                          "shape": list(shape), "ori_shape": list(origin[member] if member < len(origin) else shape),
                          "format": layout, "ori_format": entry(origin_formats, place) or layout})
    return found


def add_tolerance(row: Row, output: Tensor) -> None:
    usual = 1e-3 if output["dtype"] in ("float16", "bfloat16", "complex32") else 1e-4
    given = entry(cell(row, "precision_tolerances"), output["place"], is_nested)
    rtol, misses = (list(given) + [None])[:2] if is_list(given) else (given, None)
    atol = entry(cell(row, "absolute_precision"), output["place"])
    output.update(rtol=usual if rtol is None else rtol, misses=usual if misses is None else misses,
                  atol=1e-8 if atol is None else atol)


def attribute_text(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(attribute_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def describe(row: Row, chip: dict[str, str], most_elements: int) -> dict[str, Any]:
    """Raises NotImplementedError for a row that is to be skipped."""
    if reason := reason_to_skip(row, chip["short_soc_version"]):
        raise NotImplementedError(reason)
    inputs, outputs = tensors(row, "input"), tensors(row, "output")
    largest = max((math.prod(tensor["shape"]) for tensor in inputs + outputs), default=0)
    if largest > most_elements:
        raise NotImplementedError(f"a tensor has {largest} elements; --max-elements allows {most_elements}")
    for output in outputs:
        add_tolerance(row, output)
    attrs = {name: value for name, value in (cell(row, "attributes") or {}).items() if value is not None}
    return {"inputs": inputs, "outputs": outputs, "attrs": attrs, "chip": chip, "name": row["testcase_name"]}


# ---- Values ----

def draw_reals(random: numpy.random.Generator, count: int, low: float, high: float, dtype: Any) -> Any:
    largest = 65504.0 if dtype == numpy.float16 else 3.38e38 if dtype.itemsize < 8 else 1e308
    if low == high or (math.isnan(low) and math.isnan(high)):
        return numpy.full(count, float(low))
    low, high = (0 if math.isnan(bound) else min(max(bound, -largest), largest) for bound in (low, high))
    share = random.random(count)
    return low * (1 - share) + high * share


def draw_integers(random: numpy.random.Generator, count: int, low: float, high: float, dtype: Any) -> Any:
    least, most = (0, 1) if dtype.kind == "b" else (numpy.iinfo(dtype).min, numpy.iinfo(dtype).max)
    low, high = sorted(0 if math.isnan(bound) else int(min(max(bound, least), most)) for bound in (low, high))
    return random.integers(low, high, count, dtype=dtype, endpoint=True)


def draw(row: Row, tensor: Tensor, dtype: Any) -> Any:
    """A range has two bounds, and then any values that must occur. Bounds that are not finite occur too."""
    random = numpy.random.default_rng([zlib.crc32(row["testcase_name"].encode()), *tensor["place"]])
    given = entry(cell(row, "input_data_ranges"), tensor["place"], is_nested)
    given = list(given) if is_list(given) else [None]
    low, high = (usual if bound is None else bound for bound, usual in zip(given + given, USUAL_RANGE))
    count = math.prod(tensor["shape"])
    if dtype.kind in "biu":
        values = draw_integers(random, count, low, high, dtype)
        needed = [draw_integers(random, 1, value, value, dtype)[0] for value in given[2:] if value is not None]
    else:
        values = draw_reals(random, count, low, high, dtype)
        values = values + 1j * draw_reals(random, count, low, high, dtype) if dtype.kind == "c" else values
        needed = [value for value in (low, high) if not math.isfinite(value)] + given[2:]
    for value, index in zip(needed, random.choice(count, min(count, len(needed)), replace=False)):
        values[index] = 0 if value is None else value
    return values.astype(dtype).reshape(tensor["shape"])

"""Answers a sweep's cases with an operator's golden.py. golden.c starts this, and describes the messages.

usage: python3 -c THIS_TEXT GOLDEN_FILE OPERATOR, with a socket as file descriptor 3
"""
import inspect
import json
import runpy
import socket
import sys
import traceback
from pathlib import Path
from typing import Any, Callable


def plain(name: str) -> str:
    return name.replace("_", "").lower()


def find_function(path: str, operator: str) -> Callable[..., Any]:
    sys.path.insert(0, str(Path(path).resolve().parent))
    names = runpy.run_path(path)
    listed = names.get("__golden__", {}).get("kernel", {})
    wanted = [function for key, function in listed.items() if len(listed) == 1 or plain(key) == plain(operator)]
    wanted += [name for name in names if plain(name) in (plain(operator) + "golden", "golden")]
    if not wanted:
        raise LookupError('it must name its function in __golden__["kernel"], or call it golden')
    function: Callable[..., Any] = names[wanted[0]]
    return function


def dtype_of(tensor: dict[str, Any]) -> Any:
    import numpy
    if tensor["dtype"].startswith(("bfloat", "float8")):
        try:
            import ml_dtypes
        except ImportError:
            raise NotImplementedError(f"{tensor['dtype']} needs the package ml_dtypes") from None
        return numpy.dtype(getattr(ml_dtypes, tensor["dtype"]))
    return numpy.dtype(tensor["dtype"])


def flatten(values: Any) -> list[Any]:
    return [leaf for value in values for leaf in flatten(value)] if isinstance(values, (list, tuple)) else [values]


def answer(function: Callable[..., Any], case: dict[str, Any], data: list[bytes]) -> list[Any]:
    import numpy
    blocks = iter(data)

    def argument(given: Any) -> Any:
        if isinstance(given, dict):
            return numpy.frombuffer(next(blocks), dtype_of(given)).reshape(given["shape"]).copy()
        return given and [argument(member) for member in given]

    keywords = {**case["attrs"], **case["chip"]}
    for side in ("input", "output"):
        for fact in ("dtype", "format", "ori_format", "ori_shape"):
            keywords[f"{side}_{fact}s"] = [tensor[fact] for tensor in flatten(case[side + "s"]) if tensor]
    parameters = inspect.signature(function).parameters
    if all(parameter.kind != parameter.VAR_KEYWORD for parameter in parameters.values()):
        keywords = {name: value for name, value in keywords.items() if name in parameters}

    arrays = []
    with numpy.errstate(all="ignore"):
        for planned, result in zip(case["outputs"], flatten(function(*map(argument, case["inputs"]), **keywords))):
            array = None if result is None else numpy.asarray(result).astype(dtype_of(planned))
            fits = array is not None and array.size == numpy.prod(planned["shape"])
            arrays.append(array.reshape(planned["shape"]) if array is not None and fits else array)
    return arrays


def describe(error: Exception, path: str) -> dict[str, Any]:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    place = f"{path}:{lines[-1]}" if lines else path
    return {"error": f"{place}: {type(error).__name__}: {error}", "refused": isinstance(error, NotImplementedError)}


def serve(path: str, operator: str) -> None:
    sys.dont_write_bytecode = True
    stream = socket.socket(fileno=3).makefile("rwb")

    def send(message: dict[str, Any], data: bytes = b"") -> None:
        stream.write(json.dumps(message).encode() + b"\n" + data)
        stream.flush()

    try:
        function = find_function(path, operator)
    except Exception as error:
        return send(describe(error, path))
    send({})
    for line in stream:
        case = json.loads(line)
        data = [stream.read(tensor["bytes"]) for tensor in flatten(case["inputs"]) if tensor]
        try:
            arrays = answer(function, case, data)
        except Exception as error:
            send(describe(error, path))
        else:
            send({"shapes": [None if array is None else array.shape for array in arrays]},
                 b"".join(array.tobytes() for array in arrays if array is not None))


if __name__ == "__main__":
    serve(*sys.argv[1:])

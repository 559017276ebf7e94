"""Answers cases with an operator's golden.py. golden.c starts this, and describes the messages.

usage: python3 -c THIS_TEXT GOLDEN_FILE OPERATOR TEXT_OF_TABLE_PY, with a socket as file descriptor 3
"""
import inspect
import json
import runpy
import socket
import sys
import traceback
import types
from pathlib import Path
from typing import Any, Callable, Optional

Function = Callable[..., Any]
Message = dict[str, Any]


def plain(name: str) -> str:
    return name.replace("_", "").lower()


def find_function(names: dict[str, Any], operator: str, listing: str, method: str) -> Optional[Function]:
    """It is named in a list such as __golden__, or is a method of the class that __spec__ names."""
    listed = names.get(listing, {}).get("kernel", {})
    found = [names[name] for key, name in listed.items() if len(listed) == 1 or plain(key) == plain(operator)]
    found += [getattr(names[name], method, None) for key, name in (names.get("__spec__") or {}).items()
              if plain(key) == plain(operator)]
    found += [value for name, value in names.items() if plain(name) in (plain(operator + method), plain(method))]
    return next(filter(callable, found), None)


def dtype_of(tensor: Message) -> Any:
    import numpy
    name = tensor["dtype"]
    try:
        if name.startswith(("bfloat", "float8")):
            import ml_dtypes
            return numpy.dtype(getattr(ml_dtypes, name.replace("e8m0", "e8m0fnu")))
        return numpy.dtype(name)
    except ImportError:
        raise NotImplementedError(f"{name} needs the package ml_dtypes") from None
    except (TypeError, AttributeError):
        raise NotImplementedError(f"NumPy has no {name}") from None


def flatten(values: Any) -> list[Any]:
    return [leaf for value in values for leaf in flatten(value)] if isinstance(values, (list, tuple)) else [values]


def call(function: Function, arguments: list[Any], case: Message) -> list[Any]:
    keywords = {**case["attrs"], **case["chip"], "testcase_name": case.get("name", "")}
    for side in ("input", "output"):
        for fact in ("dtype", "format", "ori_format", "ori_shape"):
            keywords[f"{side}_{fact}s"] = [tensor[fact] for tensor in flatten(case[side + "s"]) if tensor]
    parameters = inspect.signature(function).parameters
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters.values())
    positional = [name for name, parameter in parameters.items() if parameter.kind == parameter.POSITIONAL_OR_KEYWORD]
    keywords = {name: value for name, value in keywords.items()
                if (takes_any or name in parameters) and name not in positional[:len(arguments)]}
    return flatten(function(*arguments, **keywords))


class Golden:
    """Each request names one of these methods, which gives a reply and the arrays that follow it."""

    def __init__(self, path: str, operator: str, table_text: str) -> None:
        sys.path.insert(0, str(Path(path).resolve().parent))
        self.path, self.operator, self.table_text = path, operator, table_text
        self.names = runpy.run_path(path)
        function = find_function(self.names, operator, "__golden__", "golden")
        if not function:
            raise LookupError(f'{path} must name its function in __golden__["kernel"], or call it golden')
        self.function = function

    def answer(self, case: Message, data: list[bytes]) -> tuple[Message, list[Any]]:
        import numpy
        blocks = iter(data)

        def argument(given: Any) -> Any:
            if isinstance(given, dict):
                return numpy.frombuffer(next(blocks), dtype_of(given)).reshape(given["shape"]).copy()
            return given and [argument(member) for member in given]

        arrays = []
        for planned, result in zip(case["outputs"], call(self.function, list(map(argument, case["inputs"])), case)):
            array = None if result is None else numpy.asarray(result).astype(dtype_of(planned))
            fits = array is not None and array.size == numpy.prod(planned["shape"])
            arrays.append(array.reshape(planned["shape"]) if array is not None and fits else array)
        return {"shapes": [None if array is None else array.shape for array in arrays]}, arrays

    def read_table(self, request: Message, _: list[bytes]) -> tuple[Message, list[Any]]:
        self.table = types.ModuleType("table")
        exec(self.table_text, vars(self.table))
        self.rows = self.table.read(request["path"])
        files = [runpy.run_path(str(path)) for path in sorted(Path(self.path).parent.glob("input*.py"))]
        found = (find_function(names, self.operator, "__input__", "customize_inputs") for names in [*files, self.names])
        self.customize = next(filter(None, found), None)
        return {"names": [row["testcase_name"] for row in self.rows]}, []

    def draw_row(self, request: Message, _: list[bytes]) -> tuple[Message, list[Any]]:
        import numpy
        row, names = self.rows[request["row"]], request["input_names"]
        case = self.table.describe(row, request["chip"], request["most_elements"])
        arguments: list[Any] = [None] * len(names)
        for tensor in case["inputs"]:
            operand = tensor["place"][0]
            if operand >= len(names):
                raise ValueError(f"it gives more inputs than the operator's {len(names)}")
            array = self.table.draw(row, tensor, dtype_of(tensor))
            if names[operand] in case["attrs"]:
                given = numpy.array(case["attrs"][names[operand]]).astype(array.dtype)
                array = given.reshape(array.shape) if given.size == array.size else given
            arguments[operand] = [*(arguments[operand] or []), array] if tensor["is_member"] else array

        numpy.random.seed(request["row"])
        made = call(self.customize, arguments, case) if self.customize else []
        arrays = [array for array in made if array is not None]
        arrays += [array for array in flatten(arguments) if array is not None][len(arrays):]
        arrays = [numpy.asarray(array).astype(dtype_of(tensor)) for array, tensor in zip(arrays, case["inputs"])]
        for array, tensor in zip(arrays, case["inputs"]):
            if array.size != numpy.prod(tensor["shape"]):
                tensor.update(shape=array.shape, ori_shape=array.shape)
        texts = {name: self.table.attribute_text(value) for name, value in case["attrs"].items()}
        return {**case, "attrs": texts}, arrays


def describe(error: Exception, path: str) -> Message:
    """What was raised outside the user's files is a plain message of ours."""
    folder = Path(path).resolve().parent
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)
              if frame.filename.endswith(".py") and Path(frame.filename).resolve().parent == folder]
    text = f"{frames[-1].filename}:{frames[-1].lineno}: {type(error).__name__}: {error}" if frames else str(error)
    if isinstance(error, ImportError):
        text += f"\nnote: that was {sys.executable}; name another in PYTHON"
    return {"error": text, "refused": isinstance(error, (NotImplementedError, ImportError))}


def serve(path: str, operator: str, table_text: str) -> None:
    sys.dont_write_bytecode = True
    stream = socket.socket(fileno=3).makefile("rwb")

    def send(message: Message, arrays: list[Any]) -> None:
        blocks = [array.tobytes() for array in arrays if array is not None]
        stream.writelines([json.dumps({**message, "bytes": sum(map(len, blocks))}).encode(), b"\n", *blocks])
        stream.flush()

    try:
        import numpy
        numpy.seterr(all="ignore")
        golden = Golden(path, operator, table_text)
    except Exception as error:
        return send(describe(error, path), [])
    send({}, [])
    for line in stream:
        request = json.loads(line)
        data = [stream.read(tensor["bytes"]) for tensor in flatten(request.get("inputs", [])) if tensor]
        try:
            reply, arrays = getattr(golden, request["method"])(request, data)
        except Exception as error:
            reply, arrays = describe(error, path), []
        send(reply, arrays)


if __name__ == "__main__":
    serve(*sys.argv[1:])

"""The built-in operators of libtilekey on NumPy arrays, through ctypes, for the tests and the benchmark."""
import ctypes
import weakref
from ctypes import POINTER, Structure, byref, c_bool, c_char, c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any, Optional, Sequence

import numpy as np

Array = np.ndarray[Any, Any]

ATTR_TEXT = 9

# NumPy lacks these two, so their arrays hold the bits, under a field of the dtype's name.
BFLOAT16 = np.dtype([("bfloat16", np.uint16)])
COMPLEX32 = np.dtype([("complex32", np.uint32)])


def dtype_named(name: str) -> np.dtype[Any]:
    return {"bfloat16": BFLOAT16, "complex32": COMPLEX32}.get(name) or np.dtype(name)


def dtype_name(dtype: np.dtype[Any]) -> str:
    return dtype.names[0] if dtype.names else dtype.name


class Error(Structure):
    _fields_ = [("status", c_int), ("message", c_char * 2044)]


class Shape(Structure):
    _fields_ = [("rank", c_size_t), ("dims", c_int64 * 25)]


class TensorInfo(Structure):
    _fields_ = [("dtype", c_int), ("formats", c_int * 2), ("shape", Shape), ("origin_shape", Shape)]


class Input(Structure):
    _fields_ = [("name", c_char_p), ("tensor", c_void_p), ("info", c_void_p)]


class Attr(Structure):
    _fields_ = [("name", c_char_p), ("kind", c_int), ("text", c_char_p), ("count", c_size_t)]


class Call(Structure):
    _fields_ = [("struct_size", c_size_t), ("inputs", POINTER(Input)), ("input_count", c_size_t),
                ("attrs", POINTER(Attr)), ("attr_count", c_size_t), ("platform", c_void_p), ("deterministic", c_bool)]


class Options(Structure):
    """A tk_runtime_options, which starts with a tk_options."""
    _fields_ = [("struct_size", c_size_t), ("allocator", c_void_p), ("diagnostics", c_void_p * 2),
                ("threads", c_size_t), ("stack_size", c_size_t)]


class CountingAllocator:
    """A tk_allocator that knows the size of each block that it has out."""

    def __init__(self) -> None:
        self.sizes: dict[int, int] = {}
        self.realloc = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_size_t)(("realloc", ctypes.CDLL(None)))
        self.callback = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_void_p, c_size_t)(self.reallocate)
        self.fields = (c_void_p * 2)(ctypes.cast(self.callback, c_void_p), None)

    def reallocate(self, context: int, block: int, size: int) -> Any:
        self.sizes.pop(block, None)
        block = self.realloc(block, size)
        self.sizes[block] = size
        return block


class Refused(Exception):
    """A call of the library failed, with this message."""


class Library:
    """A registry of the built-ins, and a runtime of `threads` threads."""

    def __init__(self, path: str, threads: int, allocator: Optional[CountingAllocator] = None) -> None:
        self.allocator = allocator
        self.options = byref(Options(allocator=allocator and ctypes.addressof(allocator.fields), threads=threads))
        self.c = ctypes.CDLL(path)
        self.c.tk_tensor_info_nd.restype = TensorInfo
        self.c.tk_registry_next.restype = c_bool
        self.c.tk_plan_tiling.restype = c_void_p
        self.c.tk_tiling_output.restype = POINTER(TensorInfo)
        self.c.tk_dtype_name.restype = self.c.tk_op_name.restype = self.c.tk_cpu_isa_name.restype = c_char_p
        self.isa = self.c.tk_cpu_isa_name().decode()
        self.registry = self.create("tk_registry_new", self.c.tk_registry_free, None)
        self.call("tk_registry_add_builtins", self.registry, None)
        self.runtime = self.create("tk_runtime_new", self.c.tk_runtime_free, self.options)

    def call(self, function: str, *arguments: Any) -> None:
        error = Error()
        if self.c[function](*arguments, byref(error)) != 0:
            raise Refused(error.message.decode())

    def create(self, function: str, free: Any, *arguments: Any) -> c_void_p:
        """A handle that frees itself, and keeps the allocator until then."""
        handle = c_void_p()
        self.call(function, *arguments, byref(handle))
        weakref.finalize(handle, lambda value, allocator: free(value), c_void_p(handle.value), self.allocator)
        return handle

    def operators(self) -> list[str]:
        names: list[bytes] = []
        op, template = c_void_p(), c_void_p()
        while self.c.tk_registry_next(self.registry, names[-1] if names else None, byref(op), byref(template)):
            names.append(self.c.tk_op_name(op))
            self.c.tk_op_free(op)
        return [name.decode() for name in names]

    def wrap(self, array: Array) -> c_void_p:
        if not array.flags.c_contiguous:
            raise ValueError("a tensor is contiguous")
        dtype = c_int()
        self.call("tk_dtype_parse", dtype_name(array.dtype).encode(), byref(dtype))
        info = self.c.tk_tensor_info_nd(dtype, c_size_t(array.ndim), (c_int64 * array.ndim)(*array.shape))
        return self.create("tk_tensor_wrap", self.c.tk_tensor_free, byref(info), c_void_p(array.ctypes.data),
                           c_size_t(array.nbytes), None, None, None)


class Plan:
    """One call of an operator, ready to launch, with arrays for its outputs."""

    def __init__(self, library: Library, name: str, inputs: Sequence[Array], deterministic: bool = False,
                 **attrs: object) -> None:
        self.library, self.inputs = library, inputs
        op = library.create("tk_registry_get_op", library.c.tk_op_free, library.registry, name.encode())
        self.tensors = [library.wrap(array) for array in inputs]
        texts = [Attr(key.encode(), ATTR_TEXT, str(value).lower().encode() if isinstance(value, bool)
                      else str(value).encode()) for key, value in attrs.items()]
        call = Call(inputs=(Input * len(inputs))(*(Input(tensor=tensor) for tensor in self.tensors)),
                    input_count=len(inputs), attrs=(Attr * len(texts))(*texts), attr_count=len(texts),
                    deterministic=deterministic)
        self.handle = library.create("tk_plan_new", library.c.tk_plan_free, op, byref(call), library.options)
        self.outputs: list[Array] = []
        tiling = c_void_p(library.c.tk_plan_tiling(self.handle))
        while found := library.c.tk_tiling_output(tiling, c_size_t(len(self.outputs))):
            info = found.contents
            dtype = dtype_named(library.c.tk_dtype_name(info.dtype).decode())
            self.outputs.append(np.empty(info.shape.dims[:info.shape.rank], dtype))
            self.outputs[-1].reshape(-1).view(np.uint8).fill(0xA5)
            self.tensors.append(self.wrap_output(info))

    def wrap_output(self, info: TensorInfo) -> c_void_p:
        array = self.outputs[-1]
        return self.library.create("tk_tensor_wrap", self.library.c.tk_tensor_free, byref(info),
                                   c_void_p(array.ctypes.data), c_size_t(array.nbytes), None, None, None)

    def launch_arguments(self) -> tuple[Any, ...]:
        """Those of tk_launch, up to its options."""
        count = len(self.tensors)
        return self.library.runtime, self.handle, (c_void_p * count)(*self.tensors), c_size_t(count)

    def launch(self) -> list[Array]:
        self.library.call("tk_launch", *self.launch_arguments(), None)
        return self.outputs

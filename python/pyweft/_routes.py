"""For each type of array, how the extension gets at its memory. extension/memory.c is the other side."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ._array import number_kind
from ._streams import QUEUE_FINDERS, QueueFinder

# These libraries' arrays must not be written, though their DLPack capsules may be too old to say so.
IMMUTABLE_LIBRARIES = {"jax", "jaxlib", "pyarrow", "tensorflow"}

PLAIN_TYPES = ("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float32", "float64")

# The address, the GPU's index or -1, the weft_number_kind and size, the shape, the strides, and their unit in bytes.
Description = tuple[int, int, tuple[int, int], tuple[int, ...], tuple[int, ...], int]
Describer = Callable[[Any], Description | None]


class Route(NamedTuple):
    """The way through DLPack. Making a capsule takes longer than a launch, so `describe` is tried first."""

    current_queue_of: QueueFinder | None
    is_immutable: bool
    describe: Describer | None


def number_types(find: Callable[[str], Any]) -> dict[Any, tuple[int, int]]:
    return {find(name): (number_kind(np.dtype(name)), np.dtype(name).itemsize) for name in PLAIN_TYPES}


def cupy_describer() -> Describer:
    numbers = number_types(np.dtype)

    def describe(array: Any) -> Description | None:
        data, number = array.data, numbers.get(array.dtype)
        return (data.ptr, data.device_id, number, array.shape, array.strides, 1) if number and data.ptr else None

    return describe


def torch_describer() -> Describer:
    torch = sys.modules["torch"]
    numbers = number_types(lambda name: getattr(torch, name, None))

    def describe(tensor: Any) -> Description | None:
        number = numbers.get(tensor.dtype)
        if not number or tensor.requires_grad or tensor.layout is not torch.strided or tensor.is_neg():
            return None
        address = tensor.data_ptr()
        if not address or not (tensor.is_cuda or tensor.is_cpu):
            return None
        return address, tensor.get_device(), number, tensor.shape, tensor.stride(), number[1]

    return describe


# A subclass may mean something else by its attributes, and so goes through DLPack.
DESCRIBERS = {"cupy.ndarray": cupy_describer, "torch.Tensor": torch_describer}


class Routes(dict[type, Route | None]):
    """None stands for the buffer protocol, which is the faster way into NumPy."""

    def __missing__(self, kind: type) -> Route | None:
        if issubclass(kind, np.ndarray) and hasattr(kind, "mask"):
            raise TypeError("a kernel would ignore a masked array's mask: give its filled() or its data")
        if issubclass(kind, np.ndarray | np.generic) or not hasattr(kind, "__dlpack__"):
            return self.setdefault(kind, None)
        libraries = {base.__module__.partition(".")[0] for base in kind.__mro__}
        finder = next((finder for library, finder in QUEUE_FINDERS.items() if library in libraries), None)
        make_describer = DESCRIBERS.get(f"{kind.__module__}.{kind.__name__}")
        is_immutable = not libraries.isdisjoint(IMMUTABLE_LIBRARIES)
        return self.setdefault(kind, Route(finder, is_immutable, make_describer() if make_describer else None))


routes = Routes()

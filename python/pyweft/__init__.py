"""Weft from Python: C kernels, compiled at run time, that give the same bits on CPU cores and GPUs.

    module = pyweft.compile(source)
    module.saxpy(y=y, x=x, a=2.0, n=n, over=n)

Kernels take the arrays of NumPy, PyTorch, CuPy and JAX, and Awkward and Arrow data as tables, without copying them.
`pyweft.algorithms` has the parallel algorithms, and `pyweft.track` reconstructs collider events.
"""

from . import _core, _errors, _routes, _streams, algorithms
from ._array import Array, array, asarray, copy, empty, zeros
from ._copies import Comparison, Difference
from ._errors import (
    ArgumentError,
    CompileError,
    DeviceError,
    Error,
    OutOfMemoryError,
    StateError,
    TableOverflowError,
    UnavailableError,
)
from ._jagged import Jagged
from ._kernel import Argument, Kernel
from ._module import Module, compile, load
from ._profile import profile, region
from ._queue import Device, Graph, Queue, devices
from ._schema import Field, Schema
from ._table import Table

__version__ = f"{_core.VERSION // 1_000_000}.{_core.VERSION // 1000 % 1000}.{_core.VERSION % 1000}"

__all__ = [
    "Argument",
    "ArgumentError",
    "Array",
    "Comparison",
    "CompileError",
    "Device",
    "DeviceError",
    "Difference",
    "Error",
    "Field",
    "Graph",
    "Jagged",
    "Kernel",
    "Module",
    "OutOfMemoryError",
    "Queue",
    "Schema",
    "StateError",
    "Table",
    "TableOverflowError",
    "UnavailableError",
    "algorithms",
    "array",
    "asarray",
    "compile",
    "copy",
    "devices",
    "empty",
    "load",
    "profile",
    "region",
    "zeros",
]

_core.register(Array, _errors.BY_STATUS, _streams.default_queues, _routes.routes)

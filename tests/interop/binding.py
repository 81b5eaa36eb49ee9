"""Just enough of libweft, through ctypes, to hand tables to Python's libraries and take theirs."""

import ctypes
import importlib
import sys
from ctypes import (
    POINTER,
    byref,
    c_char_p,
    c_int32,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

SKIPPED = 77
DEVICE, PINNED, HOST, MANAGED = range(4)
SOA, AOS, TILED = 1, 2, 3
SCALAR, COLUMN, JAGGED = 1, 2, 3
NUMBER_KINDS = {"V": 0, "i": 1, "u": 2, "f": 3, "b": 4}


def require(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        print(f"skipped: {module} is not installed")
        sys.exit(SKIPPED)


def struct(**members: Any) -> Any:
    return type("Struct", (ctypes.Structure,), {"_fields_": list(members.items())})


Field = struct(
    name=c_char_p,
    type=c_char_p,
    size=c_uint32,
    alignment=c_uint32,
    role=c_uint32,
    number_kind=c_uint32,
    number_size=c_uint32,
)
Schema = struct(
    version=c_uint32,
    layout=c_uint32,
    signature=c_uint32,
    count=c_uint32,
    name=c_char_p,
    fields=POINTER(Field),
)
TableOptions = struct(
    size=c_size_t,
    memory=c_uint32,
    capacity=c_uint64,
    values=c_uint64,
    each=c_void_p,
    resource=c_void_p,
)
Column = struct(
    field=c_void_p, first=c_void_p, tile_rows=c_uint64, tile_stride=c_uint64
)
ArrowOptions = struct(size=c_size_t, packs_lists=ctypes.c_bool)
ArrowSchema = struct(words=c_void_p * 7, release=c_void_p, private_data=c_void_p)
ArrowArray = struct(
    length=c_int64,
    counts=c_int64 * 4,
    buffers=POINTER(c_void_p),
    children=POINTER(c_void_p),
    dictionary=c_void_p,
    release=c_void_p,
    private_data=c_void_p,
)
ArrowDeviceArray = struct(
    array=ArrowArray,
    device_id=c_int64,
    device_type=c_int32,
    sync_event=c_void_p,
    reserved=c_int64 * 3,
)

np = require("numpy")
weft = ctypes.CDLL(sys.argv[1])
weft.weft_error_message.restype = c_char_p
weft.weft_default_pool.restype = c_void_p
new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
VERSIONED, UNVERSIONED = b"dltensor_versioned", b"dltensor"


class WeftError(Exception):
    pass


def call(function: str, *arguments: Any) -> None:
    if getattr(weft, function)(*arguments) != 0:
        raise WeftError(weft.weft_error_message().decode())


def release(exported: Any) -> None:
    ctypes.CFUNCTYPE(None, c_void_p)(exported.release)(ctypes.addressof(exported))


device, queue = c_void_p(), c_void_p()
call("weft_device_open", sys.argv[2].encode(), byref(device))
call("weft_queue_create", device, None, byref(queue))

FIELDS = {
    "event": (SCALAR, np.dtype("u4")),
    "id": (COLUMN, np.dtype("i8")),
    "good": (COLUMN, np.dtype("?")),
    "place": (COLUMN, np.dtype(("f4", 3))),
    "tag": (COLUMN, np.dtype("V5")),
    "x": (COLUMN, np.dtype("f4")),
    "cells": (JAGGED, np.dtype("u2")),
}
ROW = np.dtype(
    [(name, dtype) for name, (role, dtype) in FIELDS.items() if role == COLUMN],
    align=True,
)
DESCRIBED = (Field * len(FIELDS))(
    *(
        Field(
            name.encode(),
            b"any",
            dtype.itemsize,
            dtype.alignment,
            role,
            NUMBER_KINDS[dtype.base.kind],
            0 if dtype.kind == "V" and not dtype.shape else dtype.base.itemsize,
        )
        for name, (role, dtype) in FIELDS.items()
    )
)


def sample_rows(count: int) -> list[dict[str, Any]]:
    return [
        {
            "id": -(row << 33),
            "good": row % 3 == 0,
            "place": [row, 0.5, -row],
            "tag": b"%05d" % row,
            "x": row / 4,
            "cells": list(range(row, row + row % 4)),
        }
        for row in range(count)
    ]


class Table:
    """A table of FIELDS, with a pool of its own so that a test can see when its memory is let go."""

    def __init__(self, layout: int, memory: int, rows: int = 0) -> None:
        self.schema = Schema(1, layout, layout, len(FIELDS), b"hits", DESCRIBED)
        self.handle, self.pool, self.memory = c_void_p(), c_void_p(), memory
        call(
            "weft_pool_create",
            c_void_p(weft.weft_default_pool(device, memory)),
            None,
            byref(self.pool),
        )
        options = TableOptions(
            ctypes.sizeof(TableOptions), memory, rows, 2 * rows, None, self.pool
        )
        call(
            "weft_table_create",
            queue,
            byref(self.schema),
            byref(options),
            byref(self.handle),
        )
        if rows:
            self.fill(rows)

    def fill(self, rows: int) -> None:
        host = Table(SOA, HOST)
        for row in sample_rows(rows):
            record = np.array([tuple(row[name] for name in ROW.names)], ROW)
            cells = np.array(row["cells"], "u2")
            call(
                "weft_table_append",
                host.handle,
                byref(host.schema),
                c_void_p(record.ctypes.data),
            )
            call(
                "weft_table_append_values",
                host.handle,
                b"cells",
                c_void_p(cells.ctypes.data),
                c_size_t(2),
                c_uint64(cells.size),
            )
        self.copy_from(host)
        host.destroy()

    def copy_from(self, source: "Table") -> "Table":
        call("weft_table_copy", queue, self.handle, source.handle)
        call("weft_queue_wait", queue)
        return self

    def destroy(self) -> None:
        weft.weft_table_destroy(queue, self.handle)
        call("weft_queue_wait", queue)

    def holds_memory(self) -> bool:
        info = struct(
            size=c_size_t,
            identity=c_void_p * 3,
            live=c_uint64 * 3,
            footprint=c_uint64,
            rest=c_uint64 * 4,
        )()
        info.size = ctypes.sizeof(info)
        call("weft_resource_trim", self.pool, c_size_t(0))
        call("weft_resource_describe", self.pool, byref(info))
        return bool(info.footprint)

    def address(self, column: str) -> int:
        found = Column()
        call("weft_table_column", self.handle, column.encode(), byref(found))
        return int(found.first)

    def records(self, rows: int) -> Any:
        host, records = Table(AOS, HOST, rows).copy_from(self), np.zeros(rows, ROW)
        for row in range(rows):
            call(
                "weft_table_get",
                host.handle,
                byref(host.schema),
                c_uint64(row),
                c_void_p(records[row:].ctypes.data),
            )
        host.destroy()
        return records

    def export_arrow(
        self, packs_lists: bool = False, on_device: bool = False
    ) -> tuple[Any, Any]:
        schema, array = ArrowSchema(), ArrowDeviceArray() if on_device else ArrowArray()
        options = ArrowOptions(ctypes.sizeof(ArrowOptions), packs_lists)
        function = "weft_arrow_export_device" if on_device else "weft_arrow_export"
        call(function, queue, self.handle, byref(options), byref(schema), byref(array))
        return schema, array

    def import_tensor(
        self, column: str, tensor: Any, is_versioned: bool = True
    ) -> None:
        capsule = (
            tensor.__dlpack__(max_version=(1, 0))
            if is_versioned
            else tensor.__dlpack__()
        )
        pointer = capsule_pointer(capsule, VERSIONED if is_versioned else UNVERSIONED)
        function = (
            "weft_dlpack_import" if is_versioned else "weft_dlpack_import_unversioned"
        )
        call(function, queue, self.handle, column.encode(), c_void_p(pointer))


class ExportedColumn:
    """What from_dlpack takes."""

    def __init__(self, table: Table, column: str, is_versioned: bool = True) -> None:
        self.table, self.column, self.is_versioned = table, column, is_versioned

    def __dlpack_device__(self) -> tuple[int, int]:
        return (
            2 if sys.argv[2].startswith("cuda") and self.table.memory == DEVICE else 1,
            0,
        )

    def __dlpack__(self, max_version: tuple[int, int] | None = None, **_: Any) -> Any:
        is_versioned = self.is_versioned and max_version is not None
        tensor = c_void_p()
        function = (
            "weft_dlpack_export" if is_versioned else "weft_dlpack_export_unversioned"
        )
        call(function, queue, self.table.handle, self.column.encode(), byref(tensor))
        return new_capsule(tensor, VERSIONED if is_versioned else UNVERSIONED, None)

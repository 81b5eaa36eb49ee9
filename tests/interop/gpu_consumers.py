"""Tables in a GPU's memory, to and from PyTorch and CuPy. Usage: gpu_consumers.py LIBWEFT DEVICE"""

import itertools
import sys
import unittest
from ctypes import addressof, byref, c_void_p
from typing import Any

from binding import (
    AOS,
    DEVICE,
    HOST,
    PINNED,
    SOA,
    TILED,
    ArrowArray,
    ExportedColumn,
    Table,
    call,
    queue,
    release,
    require,
    sample_rows,
)

torch, cupy = require("torch"), require("cupy")
ROWS = 45


def address_of(tensor: Any) -> int:
    return int(
        tensor.data_ptr() if isinstance(tensor, torch.Tensor) else tensor.data.ptr
    )


def wrap_buffer(array: Any, buffer: int, count: int, dtype: str) -> Any:
    memory = cupy.cuda.UnownedMemory(
        array.buffers[buffer], count * cupy.dtype(dtype).itemsize, None
    )
    return cupy.ndarray((count,), dtype, cupy.cuda.MemoryPointer(memory, 0))


class DLPack(unittest.TestCase):
    def test_columns_are_shared_unless_tiled(self) -> None:
        for consumer, layout, is_versioned in itertools.product(
            (torch, cupy), (SOA, AOS, TILED), (True, False)
        ):
            table = Table(layout, DEVICE, ROWS)
            for name in ("id", "good", "place", "x"):
                column = consumer.from_dlpack(ExportedColumn(table, name, is_versioned))
                self.assertEqual(
                    address_of(column) == table.address(name), layout != TILED
                )
                self.assertEqual(
                    torch.from_dlpack(column).tolist(),
                    [row[name] for row in sample_rows(ROWS)],
                )

    def test_a_column_is_writable_and_lives_until_the_consumer_lets_go(self) -> None:
        for consumer in (torch, cupy):
            table = Table(SOA, DEVICE, ROWS)
            column = consumer.from_dlpack(ExportedColumn(table, "x"))
            torch.from_dlpack(column).mul_(4)
            torch.cuda.synchronize()
            self.assertEqual(table.records(ROWS)["x"].tolist(), list(range(ROWS)))
            table.destroy()
            self.assertTrue(table.holds_memory())
            self.assertEqual(column.tolist(), list(range(ROWS)))
            del column
            self.assertFalse(table.holds_memory())

    def test_strided_tensors_are_imported(self) -> None:
        ids = cupy.from_dlpack(torch.arange(2 * ROWS, device="cuda"))[::-2]
        places = torch.arange(6.0 * ROWS, device="cuda").reshape(6, ROWS)[::2].T
        torch.cuda.synchronize()
        for layout, memory in itertools.product(
            (SOA, AOS, TILED), (DEVICE, PINNED, HOST)
        ):
            table = Table(layout, memory)
            table.import_tensor("id", ids, is_versioned=False)
            table.import_tensor("place", places, is_versioned=False)
            records = table.records(ROWS)
            self.assertEqual(records["id"].tolist(), list(range(2 * ROWS))[::-2])
            self.assertEqual(records["place"].tolist(), places.tolist())


class Arrow(unittest.TestCase):
    def test_the_buffers_are_on_the_gpu(self) -> None:
        table = Table(SOA, DEVICE, ROWS)
        schema, exported = table.export_arrow(on_device=True)
        self.assertEqual((exported.device_type, exported.device_id), (2, 0))
        good, x, cells = (
            ArrowArray.from_address(exported.array.children[index])
            for index in (1, 4, 5)
        )
        self.assertEqual(x.buffers[1], table.address("x"))
        table.destroy()
        self.assertEqual(wrap_buffer(good, 1, 1, "u1").tolist(), [0b01001001])
        values = ArrowArray.from_address(cells.children[0])
        flat = wrap_buffer(values, 1, values.length, "u2").tolist()
        extents = zip(
            wrap_buffer(cells, 1, ROWS, "i4").tolist(),
            wrap_buffer(cells, 2, ROWS, "i4").tolist(),
        )
        self.assertEqual(
            [flat[start : start + count] for start, count in extents],
            [row["cells"] for row in sample_rows(ROWS)],
        )
        release(schema)
        self.assertTrue(table.holds_memory())
        release(exported.array)
        self.assertFalse(table.holds_memory())

    def test_an_import_waits_for_the_producer(self) -> None:
        source, target = Table(SOA, DEVICE, ROWS), Table(AOS, DEVICE)
        schema, exported = source.export_arrow(on_device=True)
        column, done = (
            torch.from_dlpack(ExportedColumn(source, "x")),
            torch.cuda.Event(),
        )
        column.fill_(1)  # loads the kernel, which may wait for the whole device
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(200_000_000)
            column.fill_(7)
            done.record()
        event = c_void_p(done.cuda_event)
        exported.sync_event = addressof(event)
        call(
            "weft_arrow_import_device",
            queue,
            target.handle,
            byref(schema),
            byref(exported),
        )
        self.assertEqual(target.records(ROWS)["x"].tolist(), [7] * ROWS)
        release(schema)
        release(exported.array)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])

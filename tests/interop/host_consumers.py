"""Tables to and from pyarrow and NumPy. Usage: host_consumers.py LIBWEFT DEVICE"""

import itertools
import sys
import unittest
from ctypes import addressof, c_void_p
from typing import Any

from binding import (
    AOS,
    DEVICE,
    HOST,
    PINNED,
    SOA,
    TILED,
    ExportedColumn,
    Table,
    WeftError,
    call,
    capsule_pointer,
    np,
    queue,
    require,
    sample_rows,
)

pa = require("pyarrow")
ROWS = 45
KINDS = list(itertools.product((SOA, AOS, TILED), (HOST, PINNED, DEVICE)))
TYPES = {
    "id": pa.int64(),
    "good": pa.bool_(),
    "place": pa.list_(pa.float32(), 3),
    "tag": pa.binary(5),
    "x": pa.float32(),
    "cells": pa.list_(pa.uint16()),
}


def to_batch(table: Table, packs_lists: bool = False) -> Any:
    schema, array = table.export_arrow(packs_lists)
    batch = pa.RecordBatch._import_from_c(addressof(array), addressof(schema))
    batch.validate(full=True)
    return batch


def from_batch(table: Table, batch: Any) -> Table:
    schema, array = batch.__arrow_c_array__()
    call(
        "weft_arrow_import",
        queue,
        table.handle,
        c_void_p(capsule_pointer(schema, b"arrow_schema")),
        c_void_p(capsule_pointer(array, b"arrow_array")),
    )
    return table


def make_batch(rows: list[dict[str, Any]], **types: Any) -> Any:
    return pa.RecordBatch.from_pylist(rows, pa.schema(TYPES | types))


def with_column(batch: Any, name: str, column: Any) -> Any:
    return batch.set_column(batch.schema.get_field_index(name), name, column)


class Arrow(unittest.TestCase):
    def test_every_kind_of_table_is_exported(self) -> None:
        for (layout, memory), packs_lists, rows in itertools.product(
            KINDS, (False, True), (0, ROWS)
        ):
            batch = to_batch(Table(layout, memory, rows), packs_lists)
            self.assertEqual(batch.to_pylist(), sample_rows(rows))
            self.assertIsInstance(
                batch["cells"].type, pa.ListType if packs_lists else pa.ListViewType
            )

    def test_soa_is_shared_until_the_consumer_lets_go(self) -> None:
        table = Table(SOA, PINNED, ROWS)
        batch = to_batch(table)
        self.assertEqual(batch["x"].buffers()[1].address, table.address("x"))
        self.assertEqual(
            batch["place"].values.buffers()[1].address, table.address("place")
        )
        again = to_batch(table)
        self.assertEqual(
            [b.address for b in batch["cells"].buffers() if b],
            [b.address for b in again["cells"].buffers() if b],
        )
        table.destroy()
        del again
        self.assertTrue(table.holds_memory())
        self.assertEqual(batch.to_pylist(), sample_rows(ROWS))
        del batch
        self.assertFalse(table.holds_memory())

    def test_the_device_interface_works_on_the_cpu(self) -> None:
        table = Table(SOA, HOST, ROWS)
        schema, array = table.export_arrow(on_device=True)
        batch = pa.RecordBatch._import_from_c_device(
            addressof(array), addressof(schema)
        )
        self.assertEqual(batch["id"].buffers()[1].address, table.address("id"))
        schema, array = batch.slice(3).__arrow_c_device_array__()
        target = Table(TILED, DEVICE)
        call(
            "weft_arrow_import_device",
            queue,
            target.handle,
            c_void_p(capsule_pointer(schema, b"arrow_schema")),
            c_void_p(capsule_pointer(array, b"arrow_device_array")),
        )
        self.assertEqual(to_batch(target).to_pylist(), sample_rows(ROWS)[3:])

    def test_slices_of_every_kind_of_list_are_imported(self) -> None:
        rows = sample_rows(ROWS)
        lists = (pa.list_, pa.large_list, pa.list_view, pa.large_list_view)
        for (layout, memory), make_list in zip(KINDS, itertools.cycle(lists)):
            table, batch = (
                Table(layout, memory),
                make_batch(rows, cells=make_list(pa.uint16())),
            )
            for first, count in ((0, ROWS), (11, 21), (ROWS, 0), (5, 1)):
                for sliced in (
                    batch.slice(first, count),
                    batch.to_struct_array().slice(first, count),
                ):
                    self.assertEqual(
                        to_batch(from_batch(table, sliced)).to_pylist(),
                        rows[first : first + count],
                    )
                    self.assertEqual(
                        list(table.records(count)["id"]),
                        [row["id"] for row in rows[first : first + count]],
                    )

    def test_views_that_overlap_and_skip_nulls_are_imported(self) -> None:
        values = pa.array([9, 1, 2, None, 3, 4], pa.uint16()).slice(1)
        cells = pa.ListViewArray.from_arrays([3, 0, 5, 1], [2, 2, 0, 1], values)
        table = from_batch(
            Table(AOS, HOST), with_column(make_batch(sample_rows(4)), "cells", cells)
        )
        self.assertEqual(
            to_batch(table, True)["cells"].to_pylist(), [[3, 4], [1, 2], [], [2]]
        )

    def test_scalars_travel_as_metadata_and_other_columns_are_ignored(self) -> None:
        batch = make_batch(sample_rows(2)).append_column("note", pa.array(["a", None]))
        batch = batch.select(batch.schema.names[::-1]).replace_schema_metadata(
            {"other": "x", "weft.scalar.event": "2A0100ff"}
        )
        exported = to_batch(from_batch(Table(SOA, DEVICE), batch))
        self.assertEqual(exported.schema.metadata, {b"weft.scalar.event": b"2a0100ff"})
        self.assertEqual(exported.to_pylist(), sample_rows(2))

    def test_nulls_name_their_column_unless_sliced_away(self) -> None:
        table = Table(SOA, HOST, 3)
        flaws: list[tuple[str, Any]] = [
            *((name, None) for name in TYPES),
            ("place", [1, None, 3]),
            ("cells", [None]),
        ]
        for name, value in flaws:
            rows = sample_rows(20)
            rows[9][name] = value
            batch = make_batch(rows)
            with self.assertRaisesRegex(WeftError, f"column '{name}' .* has a null"):
                from_batch(table, batch)
            self.assertEqual(
                to_batch(
                    from_batch(Table(SOA, HOST), batch.to_struct_array().slice(10))
                ).to_pylist(),
                rows[10:],
            )
        self.assertEqual(to_batch(table).to_pylist(), sample_rows(3))

    def test_other_types_name_their_column(self) -> None:
        table, batch = Table(SOA, HOST), make_batch(sample_rows(2))
        others = [
            ("x", pa.array([1.0, 2.0])),
            ("id", pa.array([1, 2], pa.uint64())),
            (
                "id",
                pa.DictionaryArray.from_arrays(
                    pa.array([0, 0], pa.int64()), pa.array([7])
                ),
            ),
            ("place", pa.array([[1, 2]] * 2, pa.list_(pa.float32(), 2))),
            ("cells", pa.array([[], []], pa.list_(pa.int32()))),
            ("cells", pa.array([1, 2], pa.uint16())),
        ]
        for name, column in others:
            with self.assertRaisesRegex(WeftError, f"column '{name}' .* is needed"):
                from_batch(table, with_column(batch, name, column))
        with self.assertRaisesRegex(WeftError, "column 'tag' .* is missing"):
            from_batch(table, batch.drop_columns("tag"))


class DLPack(unittest.TestCase):
    def test_columns_are_shared_unless_tiled(self) -> None:
        for layout, memory, is_versioned in itertools.product(
            (SOA, AOS, TILED), (HOST, PINNED), (True, False)
        ):
            table = Table(layout, memory, ROWS)
            for name in ("id", "good", "place", "x"):
                column = np.from_dlpack(ExportedColumn(table, name, is_versioned))
                self.assertEqual(
                    column.tolist(), [row[name] for row in sample_rows(ROWS)]
                )
                self.assertEqual(
                    column.ctypes.data == table.address(name), layout != TILED
                )
            self.assertEqual(
                np.from_dlpack(ExportedColumn(table, "tag"))[7].tobytes(), b"00007"
            )
        self.assertEqual(
            np.from_dlpack(ExportedColumn(Table(SOA, HOST), "place")).shape, (0, 3)
        )

    def test_a_column_is_writable_and_lives_until_the_consumer_lets_go(self) -> None:
        table = Table(AOS, HOST, ROWS)
        column = np.from_dlpack(ExportedColumn(table, "x"))
        column[5] = 99
        self.assertEqual(table.records(ROWS)["x"][5], 99)
        table.destroy()
        self.assertTrue(table.holds_memory())
        self.assertEqual(column[6], 1.5)
        del column
        self.assertFalse(table.holds_memory())

    def test_strided_tensors_are_imported(self) -> None:
        ids, places = (
            np.arange(2 * ROWS)[::-2],
            np.arange(6 * ROWS, dtype="f4").reshape(6, ROWS)[::2].T,
        )
        for layout, memory in KINDS:
            table = Table(layout, memory)
            table.import_tensor("id", ids)
            table.import_tensor("place", places, is_versioned=False)
            records = table.records(ROWS)
            self.assertEqual(
                (records["id"].tolist(), records["place"].tolist()),
                (ids.tolist(), places.tolist()),
            )
            self.assertFalse(records["x"].any())
            self.assertEqual(to_batch(table)["cells"].to_pylist(), [[]] * ROWS)

    def test_a_column_can_be_imported_from_itself(self) -> None:
        table = Table(SOA, HOST, ROWS)
        table.import_tensor("x", np.from_dlpack(ExportedColumn(table, "x"))[::-1])
        self.assertEqual(
            table.records(ROWS)["x"].tolist(),
            [row["x"] for row in sample_rows(ROWS)][::-1],
        )

    def test_a_tensor_that_does_not_match_names_the_column(self) -> None:
        table = Table(SOA, DEVICE, ROWS)
        for name, tensor in (
            ("x", np.zeros(ROWS)),
            ("x", np.zeros(3, "f4")),
            ("place", np.zeros((ROWS, 2), "f4")),
            ("cells", np.zeros(ROWS, "u2")),
        ):
            with self.assertRaisesRegex(WeftError, f"column '{name}'"):
                table.import_tensor(name, tensor)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])

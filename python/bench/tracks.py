"""Tracks from hits, from Parquet to Parquet.

The input is one TrackML event many times over, in ACTS' schema and compressed as ACTS does it. Each copy has a row
group of its own, so that no copy is compressed against another.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.csv
import pyarrow.parquet
from timing import show

from pyweft import track

TYPES = {"x": "f4", "y": "f4", "z": "f4", "volume_id": "u1", "layer_id": "u2", "surface_id": "u4"}
EVENTS_PER_FILE = 100


def write_input(hits: Path, folder: Path, events: int) -> list[Path]:
    table = pyarrow.csv.read_csv(hits)
    lists = {name: [table[name.replace("surface", "module")].to_numpy().astype(kind)] for name, kind in TYPES.items()}
    event = pyarrow.table({"event_id": np.zeros(1, np.uint32), **lists})
    event = event.cast(pyarrow.schema(field.with_nullable(False) for field in event.schema))
    paths = [folder / f"hits_{number}.parquet" for number in range(-(-events // EVENTS_PER_FILE))]
    copies = pyarrow.concat_tables([event] * min(events, EVENTS_PER_FILE))
    pyarrow.parquet.write_table(copies, paths[0], row_group_size=1, compression="zstd")
    for path in paths[1:]:
        path.hardlink_to(paths[0])
    return paths


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("detector", type=Path)
    parser.add_argument("hits", type=Path, help="an event's -hits.csv")
    parser.add_argument("--events", type=int, default=2000)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--threads", type=int, nargs="+", default=[None])
    asked = parser.parse_args()
    tracker = track.Tracker(asked.detector, device=asked.device)
    with tempfile.TemporaryDirectory() as name:
        paths = write_input(asked.hits, Path(name), asked.events)
        track.reconstruct_parquet(tracker, paths[0], Path(name, "warm-up"), progress=False)
        for threads in asked.threads:
            with tempfile.TemporaryDirectory() as out:
                started, cpu_started = time.perf_counter(), time.process_time()
                events = track.reconstruct_parquet(tracker, paths, out, threads=threads, progress=False)
                rate, cpu = events / (time.perf_counter() - started), (time.process_time() - cpu_started) / events
            figures = {"events a second": rate, "ms of the host's CPUs for each": 1e3 * cpu}
            show(f"{events} events on {tracker.device}, with {threads or 'the default number of'} threads", figures, "")


if __name__ == "__main__":
    main()

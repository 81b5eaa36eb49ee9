"""Simulated events, for the tests of the tracker and of its examples."""

import subprocess
from pathlib import Path

import numpy as np

from pyweft import _core

COMMAND = Path(_core.__file__).with_name("bin") / "weft-track"
HIT_TYPES = {"x": "f4", "y": "f4", "z": "f4", "volume_id": "u1", "layer_id": "u2", "surface_id": "u4"}


def read_csv(path):
    rows = np.genfromtxt(path, delimiter=",", names=True, dtype=None, ndmin=1)
    return {name: rows[name] for name in rows.dtype.names}


class Events:
    COUNT = 3

    def __init__(self, folder):
        options = ["--events", str(self.COUNT), "--pileup", "3", "--strips"]
        subprocess.run([COMMAND, "simulate", "--out", folder, *options], check=True)
        self.folder, self.detector, self._read = folder, folder / "detectors.csv", {}

    def read(self, name, event=0):
        if (name, event) not in self._read:
            self._read[name, event] = read_csv(sorted(self.folder.glob(f"*-{name}.csv"))[event])
        return dict(self._read[name, event])

    def to_arrow(self, event_ids):
        """The hits in ACTS' schema. The events repeat."""
        import pyarrow

        events = [self.read("hits", number % self.COUNT) for number in event_ids]
        columns = {
            name: [hits[name.replace("surface", "module")].astype(dtype) for hits in events]
            for name, dtype in HIT_TYPES.items()
        }
        return pyarrow.table({"event_id": np.uint32(event_ids), **columns})

"""Reconstructs collider events: clusters, seeds, tracks and vertices, with the same bits on every device.

    tracker = track.Tracker("detectors.csv", device="auto")
    result = tracker.reconstruct(hits=hits, cells=cells)
    result.tracks.to_arrow()

Lengths are in mm, momenta in GeV and angles in rad.
"""

from .. import _core
from .._errors import UnavailableError

if not hasattr(_core, "track_open"):
    raise UnavailableError("this pyweft was built without the tracker: install zlib's headers, and build it again")

from ._detector import Detector
from ._parquet import reconstruct_parquet
from ._result import Result
from ._settings import settings
from ._tracker import Tracker, TrackerWarning

__all__ = ["Detector", "Result", "Tracker", "TrackerWarning", "reconstruct_parquet", "settings"]

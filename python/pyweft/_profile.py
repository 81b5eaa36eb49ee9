"""Weft's profiler, from inside a program. `weft profile -- python ...` needs none of this but `region`."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence

from . import _core

PathName = str | os.PathLike[str]

# The profiler reads its settings once, when it is loaded.
loaded_with: list[dict[str, str]] = []


def installed_path(*parts: str) -> str:
    """A file of the C library's tree, which lies beside the extension."""
    return os.path.join(os.path.dirname(os.path.abspath(_core.__file__)), *parts)


@contextlib.contextmanager
def region(name: str) -> Iterator[None]:
    """Names a stretch of the program in profiles. Regions nest, on each thread."""
    _core.push_region(name)
    try:
        yield
    finally:
        _core.pop_region()


@contextlib.contextmanager
def profile(
    *,
    json: PathName | None = None,
    html: PathName | None = None,
    trace: PathName | None = None,
    summary: PathName | None = None,
    counters: Sequence[str] = (),
) -> Iterator[None]:
    """Measures the kernels, copies and memory of a `with` block. The reports are written when the program exits.

    Later blocks add to the same reports, and so take the same arguments or none.
    """
    paths = {"JSON": json, "HTML": html, "TRACE": trace, "SUMMARY": summary}
    settings = {f"WEFT_PROFILE_{key}": os.path.abspath(path) for key, path in paths.items() if path is not None}
    if counters:
        settings["WEFT_PROFILE_COUNTERS"] = counters if isinstance(counters, str) else ",".join(counters)
    if loaded_with and settings and settings != loaded_with[0]:
        raise ValueError("the profiler is already running with other settings")
    library = os.fsencode(installed_path("lib", "libweft-profile.so"))
    before = {key: os.environ[key] for key in settings if key in os.environ}
    os.environ.update(settings)
    try:
        _core.set_tool_paused(library, False)
    finally:
        for key in settings:
            del os.environ[key]
        os.environ.update(before)
    loaded_with.append(settings)
    try:
        yield
    finally:
        _core.set_tool_paused(library, True)

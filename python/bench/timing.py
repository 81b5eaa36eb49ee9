"""What the benchmarks share."""

import importlib
import importlib.util
import time
from collections.abc import Callable, Mapping
from typing import Any

import pyweft as weft


def rival(name: str) -> Any:
    """The library, or None with a note if it is not installed."""
    if importlib.util.find_spec(name) is None:
        print(f"({name} is not installed, and is left out)")
        return None
    return importlib.import_module(name)


def has_cuda() -> bool:
    return any(device.name.startswith("cuda") for device in weft.devices())


def best_seconds(
    contenders: Mapping[str, Callable[[], object]], rounds: int, clock: Callable[[], float] = time.perf_counter
) -> dict[str, float]:
    """The least time of each, after a first call that may compile. They take turns, so that noise hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, run in contenders.items():
            started = clock()
            run()
            times[name].append(clock() - started)
    return {name: min(own[1:]) for name, own in times.items()}


def show(title: str, figures: Mapping[str, float], unit: str) -> None:
    print(title)
    for name, figure in figures.items():
        print(f"    {name:44}{figure:10.2f} {unit}", flush=True)

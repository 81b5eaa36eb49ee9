"""The queues of calls that name none, and the CUDA streams of other libraries.

A library is never imported here. It is only asked for its stream once it has been seen to be loaded.
"""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable
from typing import Any

from . import _core

QueueFinder = Callable[[str], _core.Queue]

HOST_DEVICES = ("serial", "threads")
LEGACY_STREAM = 1
PER_THREAD_STREAM = 2
MOST_KEPT_STREAMS = 256


class DefaultQueues(dict[str | None, _core.Queue]):
    """One queue for each device, by any of its names. None stands for the device of host arrays."""

    def __missing__(self, name: str | None) -> _core.Queue:
        if name is None:
            wanted = os.environ.get("WEFT_DEVICE")
            return self.setdefault(name, self[wanted if wanted in HOST_DEVICES else "threads"])
        queue = _core.Queue(name, "python", 0, None, None)
        return self.setdefault(name, self.setdefault(queue.device, queue))


default_queues = DefaultQueues()


def queue_of(device: str | None) -> _core.Queue:
    if device is not None and not isinstance(device, str):
        raise TypeError(f'a device is a name such as "threads" or "cuda:0", not {type(device).__name__}')
    return default_queues[device]


@functools.cache
def gpu_index(device: str) -> int:
    return int(device.partition(":")[2])


stream_queues: dict[tuple[str, int], _core.Queue] = {}


def wrap_stream(device: str, handle: int, owner: Any = None) -> _core.Queue:
    """The queue that goes straight to a CUDA stream. It keeps `owner` alive, so no other stream gets the handle."""
    queue = stream_queues.get((device, handle))
    if queue is None:
        if len(stream_queues) >= MOST_KEPT_STREAMS:
            stream_queues.clear()
        queue = stream_queues[device, handle] = _core.Queue(device, "stream", 0, handle, owner)
    return queue


def torch_queue(device: str) -> _core.Queue:
    """PyTorch's streams come from a pool, and are never destroyed. Its public call takes as long as a launch."""
    torch, index = sys.modules["torch"], gpu_index(device)
    get_handle = getattr(torch._C, "_cuda_getCurrentRawStream", None)
    return wrap_stream(device, get_handle(index) if get_handle else torch.cuda.current_stream(index).cuda_stream)


def cupy_queue(device: str) -> _core.Queue:
    """The per-thread stream cannot be a queue, but the legacy stream is ordered with it."""
    stream = sys.modules["cupy"].cuda.get_current_stream(gpu_index(device))
    handle = stream.ptr if stream.ptr > PER_THREAD_STREAM else 0
    return stream_queues.get((device, handle)) or wrap_stream(device, handle, stream)


QUEUE_FINDERS: dict[str, QueueFinder] = {"torch": torch_queue, "cupy": cupy_queue}


def find_consumer(device: str, handle: int | None) -> tuple[QueueFinder | None, _core.Queue | None]:
    """The library whose current stream `handle` is, and its queue; or None for both if it is no known library's."""
    wanted = max(handle or 0, LEGACY_STREAM)
    finders = [finder for library, finder in QUEUE_FINDERS.items() if library in sys.modules]
    for finder in finders if wanted > PER_THREAD_STREAM else ():
        if (finder is not torch_queue or sys.modules["torch"].cuda.is_initialized()) and (
            finder(device).native_handle == wanted
        ):
            return finder, finder(device)
    if wanted <= PER_THREAD_STREAM:
        return legacy_queue, legacy_queue(device)
    return None, None


def legacy_queue(device: str) -> _core.Queue:
    return wrap_stream(device, 0)


def forget_queues() -> None:
    """A forked child has none of its parent's threads, and opens its devices anew."""
    default_queues.clear()


os.register_at_fork(after_in_child=forget_queues)

"""Weft on PyTorch's stream and pointers. Usage: torch_stream.py LIBWEFT; exits with 77 without PyTorch on a GPU."""

import ctypes
import importlib
import sys
from typing import Any

SKIPPED = 77
BYTES = 1 << 26


def call(library: ctypes.CDLL, function: str, *arguments: Any) -> None:
    library.weft_error_message.restype = ctypes.c_char_p
    if getattr(library, function)(*arguments) != 0:
        sys.exit(f"{function}: {library.weft_error_message().decode()}")


def main() -> int:
    try:
        torch = importlib.import_module("torch")
    except ImportError:
        torch = None  # type: ignore[assignment]
    if torch is None or not torch.cuda.is_available():
        print("skipped: PyTorch with CUDA is not installed")
        return SKIPPED
    weft = ctypes.CDLL(sys.argv[1])
    device, queue = ctypes.c_void_p(), ctypes.c_void_p()
    stream = torch.cuda.Stream()
    call(weft, "weft_device_open", b"cuda", ctypes.byref(device))
    call(weft, "weft_queue_wrap_cuda_stream", device, ctypes.c_void_p(stream.cuda_stream), None, ctypes.byref(queue))
    with torch.cuda.stream(stream):
        first, second = torch.zeros(2, BYTES, dtype=torch.uint8, device="cuda")
        source, target = ctypes.c_void_p(first.data_ptr()), ctypes.c_void_p(second.data_ptr())
        call(weft, "weft_fill", queue, source, ctypes.c_uint8(3), ctypes.c_size_t(BYTES))
        first *= 2
        call(weft, "weft_copy", queue, target, source, ctypes.c_size_t(BYTES))
        total = int(second.sum())
    weft.weft_queue_destroy(queue)
    weft.weft_device_close(device)
    # The context is PyTorch's too, and must outlive Weft's use of it.
    if total != 6 * BYTES or int(first.sum()) != total:
        sys.exit(f"the sum is {total}, not {6 * BYTES}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Finds the compilers that pip has installed. The library itself finds the system's."""

from __future__ import annotations

import os
import sys

from ._errors import UnavailableError

SYSTEM_COMPILERS = ("cc", "gcc", "clang")

# Where NVIDIA's wheels for CUDA 13 and 12 put the library, below a folder of sys.path.
NVRTC_13 = "nvidia/cu13/lib/libnvrtc.so.13"
NVRTC_12 = "nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
FIRST_DRIVER_OF_CUDA_13 = 580


def find_installed(relative_path: str) -> str | None:
    paths = (os.path.join(folder, relative_path) for folder in sys.path)
    return next((os.path.abspath(path) for path in paths if os.path.isfile(path)), None)


def find_compiler() -> list[str] | None:
    """zig's command if the system has no compiler, and otherwise None."""
    programs = (os.path.join(folder, name) for folder in os.get_exec_path() for name in SYSTEM_COMPILERS)
    if os.environ.get("CC") or any(os.access(program, os.X_OK) for program in programs):
        return None
    zig = find_installed("ziglang/zig")
    if zig is None:
        raise UnavailableError(
            "kernels need a C compiler, and there is none: install gcc or clang, or run pip install 'pyweft[cc]'"
        )
    return [zig, "cc"]


def has_driver_for_cuda_13() -> bool:
    """True too where it cannot be told, as on a machine that only fills the cache."""
    try:
        with open("/sys/module/nvidia/version", encoding="ascii") as file:
            return int(file.read().partition(".")[0]) >= FIRST_DRIVER_OF_CUDA_13
    except (OSError, ValueError):
        return True


def find_nvrtc() -> str | None:
    """The newest NVRTC among the installed packages that suits the driver, unless the user has named one."""
    if os.environ.get("WEFT_NVRTC"):
        return None
    newer = find_installed(NVRTC_13)
    return newer if newer and has_driver_for_cuda_13() else find_installed(NVRTC_12)

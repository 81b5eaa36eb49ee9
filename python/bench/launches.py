"""The cost of one launch with two arrays, beside Numba, Warp and CuPy."""

import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from timing import best_seconds, has_cuda, rival, show

import pyweft as weft

SAXPY = """#include <weft/kernel.h>
WEFT_DEFINE_KERNEL(saxpy, block, arg, POINTER(float, y), POINTER(const float, x), VALUE(float, a), VALUE(uint64_t, n)) {
    WEFT_FOR(block, i, arg.n) arg.y[i] += arg.a * arg.x[i];
}
"""
CUDA_SAXPY = """extern "C" __global__ void saxpy(float *y, const float *x, float a, unsigned long long n) {
    const unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
"""
N = 32
LAUNCHES = 2000


def python_saxpy(y: Any, x: Any, a: float, n: int) -> None:
    for i in range(n):
        y[i] += a * x[i]


def measure(title: str, launches: dict[str, Callable[[], object]], finish: Callable[[], object]) -> None:
    def repeated(launch: Callable[[], object]) -> Callable[[], object]:
        return lambda: (timeit.timeit(launch, number=LAUNCHES), finish())

    seconds = best_seconds({name: repeated(launch) for name, launch in launches.items()}, rounds=7)
    show(title, {name: 1e6 * each / LAUNCHES for name, each in seconds.items()}, "us")


def on_the_host(module: weft.Module) -> None:
    x, y = np.ones(N, np.float32), np.zeros(N, np.float32)
    launches: dict[str, Callable[[], object]] = {
        "Weft, serial": lambda: module.saxpy(y=y, x=x, a=2.0, n=N, over=N, device="serial"),
        "Weft, threads": lambda: module.saxpy(y=y, x=x, a=2.0, n=N, over=N, device="threads"),
    }
    if numba := rival("numba"):
        compiled = numba.njit(python_saxpy)
        launches["Numba"] = lambda: compiled(y, x, 2.0, N)
    if warp := rival("warp"):
        import warp_kernels

        inputs = [warp.from_numpy(y, device="cpu"), warp.from_numpy(x, device="cpu"), 2.0]
        launches["Warp"] = lambda: warp.launch(warp_kernels.saxpy, N, inputs, device="cpu")
    measure("A launch on NumPy's arrays", launches, lambda: None)


def on_the_gpu(module: weft.Module, cupy: Any) -> None:
    x, y = cupy.ones(N, np.float32), cupy.zeros(N, np.float32)
    own_x, own_y = weft.array(x, device="cuda"), weft.array(y, device="cuda")
    raw, a, n = cupy.RawKernel(CUDA_SAXPY, "saxpy"), np.float32(2), np.uint64(N)
    launches: dict[str, Callable[[], object]] = {
        "CuPy's RawKernel": lambda: raw((1,), (N,), (y, x, a, n)),
        "Weft, on CuPy's arrays": lambda: module.saxpy(y=y, x=x, a=2.0, n=N, over=N),
        "Weft, on its own arrays": lambda: module.saxpy(y=own_y, x=own_x, a=2.0, n=N, over=N),
    }
    if torch := rival("torch"):
        torch_x, torch_y = torch.ones(N, device="cuda"), torch.zeros(N, device="cuda")
        launches["Weft, on PyTorch's tensors"] = lambda: module.saxpy(y=torch_y, x=torch_x, a=2.0, n=N, over=N)
        launches["PyTorch's add_"] = lambda: torch_y.add_(torch_x, alpha=2.0)
    with cupy.cuda.Stream(non_blocking=True):
        measure("A launch on the GPU", launches, cupy.cuda.runtime.deviceSynchronize)


def main() -> None:
    module = weft.compile(SAXPY)
    on_the_host(module)
    if has_cuda() and (cupy := rival("cupy")):
        on_the_gpu(module, cupy)


if __name__ == "__main__":
    main()

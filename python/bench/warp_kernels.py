# mypy: ignore-errors
"""The benchmarks' kernels in Warp, whose annotations are objects that mypy does not know as types."""

import warp as wp

wp.set_module_options({"enable_backward": False})
Floats = wp.array(dtype=wp.float32)
Charges = wp.array(dtype=wp.int32)
Offsets = wp.array(dtype=wp.int64)
Momenta = wp.array(dtype=wp.vec4)


@wp.kernel(module="unique", enable_backward=False)
def saxpy(y: Floats, x: Floats, a: float) -> None:
    i = wp.tid()
    y[i] = y[i] + a * x[i]


@wp.kernel
def nearest_pair(offsets: Offsets, pt: Floats, eta: Floats, phi: Floats, charge: Charges, out: Floats) -> None:
    event = wp.tid()
    end = wp.int32(offsets[event + 1])
    best = wp.float32(-1000.0)
    for i in range(wp.int32(offsets[event]), end):
        for j in range(i + 1, end):
            if charge[i] != charge[j]:
                mass = wp.sqrt(2.0 * pt[i] * pt[j] * (wp.cosh(eta[i] - eta[j]) - wp.cos(phi[i] - phi[j])))
                if best < 0.0 or wp.abs(mass - 91.0) < wp.abs(best - 91.0):
                    best = mass
    out[event] = wp.max(best, 0.0)


@wp.kernel
def find_momenta(pt: Floats, eta: Floats, phi: Floats, momenta: Momenta) -> None:
    i = wp.tid()
    rising = 0.5 * wp.exp(eta[i])
    falling = 0.25 / rising
    momenta[i] = pt[i] * wp.vec4(wp.cos(phi[i]), wp.sin(phi[i]), rising - falling, rising + falling)


@wp.kernel
def pair_momenta(offsets: Offsets, charge: Charges, momenta: Momenta, out: Floats) -> None:
    event = wp.tid()
    first = wp.int32(offsets[event])
    count = wp.int32(offsets[event + 1]) - first
    best = wp.float32(0.0)
    distance = wp.float32(wp.inf)
    i = wp.int32(first)
    j = first + 1
    for _pair in range(count * (count - 1) // 2):
        p = momenta[i]
        q = momenta[j]
        mass = wp.sqrt(wp.max(2.0 * (p[3] * q[3] - p[0] * q[0] - p[1] * q[1] - p[2] * q[2]), 0.0))
        own = wp.where(charge[i] != charge[j], wp.abs(mass - 91.0), wp.inf)
        best = wp.where(own < distance, mass, best)
        distance = wp.min(own, distance)
        wraps = wp.where(i + 1 == j, 1, 0)
        i = wp.where(wraps == 1, first, i + 1)
        j += wraps
    out[event] = best

"""The muon pairs in Numba, in the two forms of dimuon.c, and in single precision as there."""

import math
from typing import Any

import numba
import numpy as np

ZERO, HALF, TWO, Z_MASS, NO_PAIR, FAR = np.array([0, 0.5, 2, 91, -1, np.inf], np.float32)
compiled = numba.njit(error_model="numpy")


@compiled
def nearer(best: Any, mass: Any) -> Any:
    return mass if best < 0 or abs(mass - Z_MASS) < abs(best - Z_MASS) else best


@compiled
def nearest_pair(offsets: Any, pt: Any, eta: Any, phi: Any, charge: Any, out: Any) -> None:
    for event in range(len(out)):
        best = NO_PAIR
        for i in range(offsets[event], offsets[event + 1]):
            for j in range(i + 1, offsets[event + 1]):
                if charge[i] != charge[j]:
                    opening = math.cosh(eta[i] - eta[j]) - math.cos(phi[i] - phi[j])
                    best = nearer(best, math.sqrt(TWO * pt[i] * pt[j] * opening))
        out[event] = max(best, ZERO)


@compiled
def nearest_pair_in_two_passes(offsets: Any, pt: Any, eta: Any, phi: Any, charge: Any, out: Any, momenta: Any) -> None:
    px, py, pz, energy = momenta[0], momenta[1], momenta[2], momenta[3]
    for i in range(len(pt)):
        rising = HALF * math.exp(eta[i])
        falling = HALF * HALF / rising
        px[i], py[i] = pt[i] * math.cos(phi[i]), pt[i] * math.sin(phi[i])
        pz[i], energy[i] = pt[i] * (rising - falling), pt[i] * (rising + falling)
    for event in range(len(out)):
        first, count = offsets[event], offsets[event + 1] - offsets[event]
        best, distance, i, j = ZERO, FAR, first, first + 1
        for _ in range(count * (count - 1) // 2):
            product = energy[i] * energy[j] - px[i] * px[j] - py[i] * py[j] - pz[i] * pz[j]
            mass = math.sqrt(max(TWO * product, ZERO))
            own = abs(mass - Z_MASS) if charge[i] != charge[j] else FAR
            best, distance = mass if own < distance else best, min(own, distance)
            wraps = i + 1 == j
            i, j = first if wraps else i + 1, j + wraps
        out[event] = best

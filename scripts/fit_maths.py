#!/usr/bin/env python3
"""Prints the polynomial coefficients in include/weft/detail/math/, highest power first.

Each is a weighted minimax fit (Lawson's iteration). Coefficients are rounded to float one at a time,
lowest first, and the rest fitted again, so that the later ones absorb the rounding.
"""

import math
import struct
from collections.abc import Callable

Function = Callable[[float], float]
POINTS = 160
ROUNDS = 40


def to_float(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def dot(left: list[float], right: list[float]) -> float:
    return sum(a * b for a, b in zip(left, right))


def least_squares(columns: list[list[float]], wanted: list[float]) -> list[float]:
    """Solves by Gram-Schmidt, as the normal equations would lose too many digits."""
    if not columns:
        return []
    first, norm = columns[0], dot(columns[0], columns[0])
    shares = [dot(first, other) / norm for other in [*columns[1:], wanted]]
    rest = [
        [a - share * b for a, b in zip(other, first)]
        for share, other in zip(shares, [*columns[1:], wanted])
    ]
    later = least_squares(rest[:-1], rest[-1])
    return [shares[-1] - dot(shares[:-1], later), *later]


def minimax(columns: list[list[float]], wanted: list[float]) -> list[float]:
    emphasis = [1.0] * len(wanted)
    solution: list[float] = []
    for _ in range(ROUNDS):
        roots = [math.sqrt(each) for each in emphasis]
        scaled = [[a * b for a, b in zip(each, roots)] for each in [*columns, wanted]]
        solution = least_squares(scaled[:-1], scaled[-1])
        errors = [
            abs(dot(solution, list(row)) - aim) for *row, aim in zip(*columns, wanted)
        ]
        emphasis = [a * b / max(errors) + 1e-30 for a, b in zip(emphasis, errors)]
    return solution


def fit(
    name: str,
    terms: int,
    span: tuple[float, float],
    series: Callable[[int], float],
    weight: Function,
) -> None:
    """Fits the power series whose k-th coefficient is series(k); weight makes its error the result's."""
    low, high = span
    points = [
        low + (high - low) * (1 - math.cos(math.pi * (k + 0.5) / POINTS)) / 2
        for k in range(POINTS)
    ]
    wanted = [
        weight(x) * math.fsum(series(k) * x**k for k in range(60)) for x in points
    ]
    if name == "atan":  # its series barely converges at 1
        wanted = [weight(x) * (math.atan(x**0.5) / x**0.5 - 1) / x for x in points]
    columns = [[weight(x) * x**k for x in points] for k in range(terms)]
    found = []
    for k in range(terms):
        found.append(to_float(minimax(columns[k:], wanted)[0]))
        wanted = [aim - found[-1] * value for aim, value in zip(wanted, columns[k])]
    error = max(abs(each) for each in wanted) * 2**24
    print(
        f"{name} ({error:.3f} x 2^-24):",
        ", ".join(f"{each:.9g}F" for each in reversed(found)),
    )


def split_half_pi() -> None:
    """Two floats whose exact product is nearest to pi / 2."""
    factors = (1 + k * 2.0**-23 for k in range(1 << 20))
    best = min(
        factors, key=lambda each: abs(each * to_float(math.pi / 2 / each) - math.pi / 2)
    )
    print(f"pi / 2: {best:.9g}F * {to_float(math.pi / 2 / best):.9g}F")


def main() -> None:
    factorial = math.factorial
    fit(
        "sin",
        3,
        (0, 0.63),
        lambda k: (-1) ** (k + 1) / factorial(2 * k + 3),
        lambda s: s,
    )
    fit(
        "cos",
        4,
        (0, 0.63),
        lambda k: (-1) ** (k + 1) / factorial(2 * k + 2),
        lambda s: s,
    )
    fit("atan", 9, (0, 1), lambda k: (-1) ** (k + 1) / (2 * k + 3), lambda s: s)
    fit(
        "asin",
        5,
        (0, 0.25),
        lambda k: math.comb(2 * k + 2, k + 1) / 4 ** (k + 1) / (2 * k + 3),
        lambda s: s,
    )
    fit(
        "exp",
        5,
        (-0.347, 0.347),
        lambda k: 1 / factorial(k + 2),
        lambda r: r * r / math.exp(r),
    )
    fit("log", 9, (-1 / 3, 1 / 3), lambda k: (-1) ** (k + 1) / (k + 2), abs)
    fit("pow", 3, (0, 0.0295), lambda k: 2 / (2 * k + 5), lambda s: s * s / 2)
    split_half_pi()


if __name__ == "__main__":
    main()

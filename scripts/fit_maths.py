#!/usr/bin/env python3
"""Fits the polynomials of the maths functions, and writes include/weft/detail/math/polynomials_*.h.

Each is a weighted minimax fit (Lawson's iteration) in decimal arithmetic. Coefficients are rounded to the
target's precision one at a time, lowest first, and the rest fitted again, so that the later ones absorb the
rounding.
"""

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, getcontext
from itertools import count
from pathlib import Path

getcontext().prec = 70
Function = Callable[[Decimal], Decimal]
Vector = list[Decimal]
ONE = Decimal(1)
PI = Decimal("3.141592653589793238462643383279502884197169399375105820974944592307816")
POINTS = 160
FOLDER = Path(__file__).parent.parent / "include/weft/detail/math"


@dataclass
class Precision:
    name: str
    bits: int
    rounds: int  # of Lawson's iteration

    def nearest(self, value: Decimal) -> float:
        code = self.name[0]
        return float(struct.unpack(code, struct.pack(code, float(value)))[0])

    def literal(self, value: float) -> str:
        if self.name == "double":
            return repr(value)
        digits = f"{value:.9g}"
        return digits + ("F" if "." in digits else ".0F")


@dataclass
class Polynomial:
    name: str
    meaning: str
    terms: dict[str, int]  # by precision
    span: tuple[float, float]
    function: Function
    weight: Function  # turns the polynomial's error into the relative error of the result


def dot(left: Vector, right: Vector) -> Decimal:
    return sum((a * b for a, b in zip(left, right)), Decimal(0))


def least_squares(columns: list[Vector], wanted: Vector) -> Vector:
    """Solves by Gram-Schmidt, as the normal equations would lose too many digits."""
    if not columns:
        return []
    first, norm = columns[0], dot(columns[0], columns[0])
    shares = [dot(first, other) / norm for other in [*columns[1:], wanted]]
    rest = [[a - share * b for a, b in zip(other, first)] for share, other in zip(shares, [*columns[1:], wanted])]
    later = least_squares(rest[:-1], rest[-1])
    return [shares[-1] - dot(shares[:-1], later), *later]


def minimax(columns: list[Vector], wanted: Vector, rounds: int) -> Vector:
    emphasis = [ONE] * len(wanted)
    solution: Vector = []
    for _ in range(rounds):
        roots = [Decimal(math.sqrt(each)) for each in emphasis]
        scaled = [[a * b for a, b in zip(each, roots)] for each in [*columns, wanted]]
        solution = least_squares(scaled[:-1], scaled[-1])
        errors = [abs(dot(solution, list(row)) - aim) for *row, aim in zip(*columns, wanted)]
        worst = max(errors)
        emphasis = [a * b / worst + Decimal("1e-30") for a, b in zip(emphasis, errors)]
    return solution


def fit(polynomial: Polynomial, precision: Precision) -> list[float]:
    """Returns the coefficients, highest power first."""
    low, high = polynomial.span
    points = [Decimal(low + (high - low) * (1 - math.cos(math.pi * (k + 0.5) / POINTS)) / 2) for k in range(POINTS)]
    weights = [polynomial.weight(x) for x in points]
    wanted = [weight * polynomial.function(x) for weight, x in zip(weights, points)]
    terms = polynomial.terms[precision.name]
    columns = [[weight * x**k for weight, x in zip(weights, points)] for k in range(terms)]
    found = []
    for k in range(terms):
        found.append(precision.nearest(minimax(columns[k:], wanted, precision.rounds)[0]))
        wanted = [aim - Decimal(found[-1]) * value for aim, value in zip(wanted, columns[k])]
    error = max(abs(each) for each in wanted) * 2**precision.bits
    print(f"{polynomial.name} in {precision.name}: {error:.3f} x 2^-{precision.bits}")
    return found[::-1]


def series(coefficient: Callable[[int], tuple[int, int]]) -> Function:
    """The power series whose k-th coefficient has the numerator and denominator coefficient(k)."""

    def evaluate(x: Decimal) -> Decimal:
        total = Decimal(0)
        for k in count():
            numerator, denominator = coefficient(k)
            term = numerator * x**k / denominator
            total += term
            if abs(term) < Decimal("1e-45"):
                break
        return total

    return evaluate


sine = series(lambda k: ((-1) ** (k + 1), math.factorial(2 * k + 3)))
cosine = series(lambda k: ((-1) ** (k + 1), math.factorial(2 * k + 2)))
euler_atan = series(lambda k: (4**k, math.comb(2 * k, k) * (2 * k + 1)))
erf_series = series(lambda k: ((-1) ** k, math.factorial(k) * (2 * k + 1)))


def erf_ratio(square: Decimal) -> Decimal:
    return 2 / PI.sqrt() * erf_series(square)


def erfc(x: Decimal) -> Decimal:
    return 1 - x * erf_ratio(x * x)


def square_of(x: Decimal) -> Decimal:
    return x * x


def log_erfc(precision: str, terms: int, limit: float, least_weight: str) -> Polynomial:
    """Where erfc is too small to matter, the least weight still keeps the polynomial from straying."""
    return Polynomial(
        "erfc",
        f"log(erfc(1 + x)), for x from 0 to {limit}",
        {precision: terms},
        (0, limit),
        lambda x: erfc(1 + x).ln(),
        lambda x: max(erfc(1 + x), Decimal(least_weight)),
    )


POLYNOMIALS = [
    Polynomial("sin", "sin(r) = r + r^3 p(r^2)", {"float": 3, "double": 6}, (0, 0.63), sine, abs),
    Polynomial("cos", "cos(r) = 1 + r^2 p(r^2)", {"float": 4, "double": 7}, (0, 0.63), cosine, abs),
    Polynomial(
        "tan",
        "tan(r) = r + r^3 p(r^2)",
        {"float": 7, "double": 15},
        (0, 0.63),
        lambda s: ((1 + s * sine(s)) / (1 + s * cosine(s)) - 1) / s,
        abs,
    ),
    Polynomial(
        "atan",
        "atan(r) = r + r^3 p(r^2)",
        {"float": 9, "double": 20},
        (0, 1),
        lambda s: (euler_atan(s / (1 + s)) / (1 + s) - 1) / s,
        abs,
    ),
    Polynomial(
        "asin",
        "asin(r) = r + r^3 p(r^2)",
        {"float": 5, "double": 12},
        (0, 0.25),
        series(lambda k: (math.comb(2 * k + 2, k + 1), 4 ** (k + 1) * (2 * k + 3))),
        abs,
    ),
    Polynomial(
        "exp",
        "exp(x) = 1 + x + x^2 p(x)",
        {"float": 5, "double": 10},
        (-0.347, 0.347),
        series(lambda k: (1, math.factorial(k + 2))),
        lambda x: x * x / x.exp(),
    ),
    Polynomial(
        "expm1",
        "exp(x) - 1 = x + x^2 / 2 + x^3 p(x)",
        {"float": 5, "double": 10},
        (-0.347, 0.347),
        series(lambda k: (1, math.factorial(k + 3))),
        square_of,
    ),
    Polynomial(
        "log",
        "log(1 + x) = x + x^2 p(x)",
        {"float": 9},
        (-1 / 3, 1 / 3),
        series(lambda k: ((-1) ** (k + 1), k + 2)),
        abs,
    ),
    Polynomial(
        "atanh",
        "2 atanh(q) = 2 q + 2 q^3 / 3 + q^5 p(q^2)",
        {"float": 3, "double": 8},
        (0, 0.0295),
        series(lambda k: (2, 2 * k + 5)),
        lambda s: s * s / 2,
    ),
    Polynomial(
        "cbrt",
        "A first guess at 1 / cbrt(x), for x from 1 to 2",
        {"float": 4, "double": 4},
        (1, 2),
        lambda x: x ** (-ONE / 3),
        lambda x: x ** (ONE / 3),
    ),
    Polynomial(
        "erf",
        "erf(r) = r + r p(r^2), for r up to 1",
        {"float": 7, "double": 13},
        (0, 1),
        lambda s: erf_ratio(s) - 1,
        lambda s: 1 / erf_ratio(s),
    ),
    log_erfc("float", 8, 3, "1e-5"),
    log_erfc("double", 19, 5, "1e-13"),
]


def definition(polynomial: Polynomial, precision: Precision) -> str:
    real = precision.name
    first, *rest = map(precision.literal, fit(polynomial, precision))
    lines = [
        f"/* {polynomial.meaning} */",
        f"WEFT_FUNCTION {real} weft_math_{polynomial.name}_polynomial_{real}({real} x) {{",
        f"    {real} sum = {first};",
        *(f"    sum = weft_math_fused_{real}(sum, x, {each});" for each in rest),
        "    return sum;",
        "}",
    ]
    return "\n".join(lines) + "\n"


def split_half_pi(precision: Precision) -> None:
    """Prints two numbers whose exact product is nearest to pi / 2, for weft_math_add_quarters."""
    unit = 1 << precision.bits - 1
    target = int(PI / 2 * unit**2 * 2**32)
    best = min(range(unit, unit + (1 << 20)), key=lambda each: min(target % (each << 32), -target % (each << 32)))
    other = precision.nearest(PI / 2 * unit / best)
    print(f"pi / 2: {precision.literal(best / unit)} * {precision.literal(other)}")


def main() -> None:
    for precision in (Precision("float", 24, 40), Precision("double", 53, 4)):
        parts = [f"/* The polynomials for {precision.name}. Do not edit: scripts/fit_maths.py writes this. */\n"]
        parts += [definition(each, precision) for each in POLYNOMIALS if precision.name in each.terms]
        (FOLDER / f"polynomials_{precision.name}.h").write_text("\n".join(parts), encoding="utf-8")
        split_half_pi(precision)


if __name__ == "__main__":
    main()

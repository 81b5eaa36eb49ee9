"""draw_event.py PREFIX OUT.svg: draws an event from the files of `weft-track run --to tracks --links`.

docs/event.svg shows the event of `weft-track simulate --strips --pileup 6 --seed 3`.
"""

import csv
import math
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

Row = dict[str, float]
Place = tuple[float, float]

COLOURS = ("#1f77b4", "#e6821e", "#2ca05a", "#d6404a", "#9467bd", "#17a5b5", "#c9649f", "#a89a18")
GREY = "#8a94a0"
WIDTH, HEIGHT, MARGIN = 900, 400, 10


class Event(NamedTuple):
    tracks: list[Row]
    vertices: list[Row]
    points: dict[float, list[Row]]  # by track, from the inside out; 0 has those on no track


def distance_from_beam_at(z: float, point: Row) -> float:
    return math.hypot(point["x"], point["y"], point["z"] - z)


def read_event(prefix: str) -> Event:
    def read(kind: str) -> list[Row]:
        with Path(f"{prefix}-{kind}.csv").open(newline="") as file:
            return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]

    points: dict[float, list[Row]] = defaultdict(list)
    for point, link in zip(read("spacepoints"), read("spacepoint_tracks"), strict=True):
        points[link["track_id"]].append(point)
    tracks = read("tracks")
    for track in tracks:
        points[track["track_id"]].sort(key=partial(distance_from_beam_at, track["z0"]))
    return Event(tracks, read("vertices"), points)


def colour_of(vertex_id: float) -> str:
    return COLOURS[int(vertex_id - 1) % len(COLOURS)] if vertex_id else GREY


def line(places: list[Place]) -> str:
    """Steps from place to place are shorter to write than the places."""
    whole = [(round(x), round(y)) for x, y in places]
    steps = [(x - last_x, y - last_y) for (last_x, last_y), (x, y) in pairwise(whole) if (x, y) != (last_x, last_y)]
    return f"M{whole[0][0]} {whole[0][1]}l" + " ".join(f"{x} {y}" for x, y in steps or [(0, 0)]).replace(" -", "-")


def path(steps: list[str], colour: str, width: float) -> str:
    """Places are written in quarters of a pixel, which needs no decimals."""
    return f'<path stroke="{colour}" stroke-width="{4 * width:g}" d="{"".join(steps)}"/>'


def draw_tracks(event: Event, project: Callable[[Row], Place]) -> list[str]:
    lines: dict[str, list[str]] = defaultdict(list)
    for track in event.tracks:
        start = [event.vertices[int(track["vertex_id"]) - 1]] if track["vertex_id"] else []
        places = [project(point) for point in start + event.points[track["track_id"]]]
        lines[colour_of(track["vertex_id"])].append(line(places))
    dots = [line([project(point)]) for point in event.points[0]]
    return [path(dots, GREY, 1.3)] + [path(steps, colour, 0.6) for colour, steps in lines.items()]


def draw_beam(event: Event, left: float, right: float, middle: float, half_height: float) -> list[str]:
    """The central tracks as they leave their vertices."""
    low, high = event.vertices[0]["z"] - 25, event.vertices[-1]["z"] + 25
    lines: dict[str, list[str]] = defaultdict(list)
    for track in event.tracks:
        if track["vertex_id"] and math.sin(track["theta"]) > 0.5:
            x = left + (right - left) * (track["z0"] - low) / (high - low)
            up = math.copysign(math.sin(track["theta"]), track["phi"])
            end = (x + half_height * math.cos(track["theta"]), middle - half_height * up)
            lines[colour_of(track["vertex_id"])].append(line([(x, middle), end]))
    beam = path([line([(left, middle), (right, middle)])], GREY, 0.6)
    caption = label(left, middle - half_height, f"{len(event.vertices)} vertices on {high - low:.0f} mm of the beam")
    return [beam, caption] + [path(steps, colour, 0.8) for colour, steps in lines.items()]


def label(x: float, y: float, text: str) -> str:
    return f'<text x="{x:.0f}" y="{y - 24:.0f}" fill="{GREY}" font-family="sans-serif" font-size="52">{text}</text>'


def draw(event: Event) -> str:
    every = [point for own in event.points.values() for point in own]
    radius = max(math.hypot(point["x"], point["y"]) for point in every)
    length = max(abs(point["z"]) for point in every)
    centre, reach = 2 * HEIGHT, 2 * HEIGHT - 4 * MARGIN
    left, right, floor = 4 * (HEIGHT + 2 * MARGIN), 4 * (WIDTH - MARGIN), 2.3 * HEIGHT

    def along_beam(point: Row) -> Place:
        return centre + reach * point["x"] / radius, centre - reach * point["y"] / radius

    def from_side(point: Row) -> Place:
        height = (floor - 12 * MARGIN) * math.hypot(point["x"], point["y"]) / radius
        return left + (right - left) * (1 + point["z"] / length) / 2, floor - height

    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" viewBox="0 0 {4 * WIDTH} {4 * HEIGHT}"',
            ' fill="none" stroke-linecap="round" stroke-linejoin="round">',
            "<title>A reconstructed event. Each track has the colour of its vertex.</title>",
            *draw_tracks(event, along_beam),
            *draw_tracks(event, from_side),
            *draw_beam(event, left, right, 3.35 * HEIGHT, 0.55 * HEIGHT),
            label(4 * MARGIN, 10 * MARGIN, "x-y view"),
            label(left, 10 * MARGIN, "r-z view"),
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    Path(sys.argv[2]).write_text(draw(read_event(sys.argv[1])))

"""Scans one of the tracker's settings on an event with truth, and plots the efficiency and the fakes against it.

weft-track simulate --out events --strips
python scan_cut.py events/detectors.csv events/event000000000 scan.png --setting max_hit_chi2 --values 2 5 10 20
"""

import argparse
from pathlib import Path

import pandas
from matplotlib.figure import Figure

from pyweft import track

CURVES = {"score": "TrackML's score", "efficiency_of_all": "efficiency", "fake_rate": "fakes"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("detector", type=Path)
    parser.add_argument("event", type=Path, help="what the names of its files begin with")
    parser.add_argument("plot", type=Path)
    parser.add_argument("--setting", default="max_hit_chi2", choices=track.settings(), metavar="NAME")
    parser.add_argument("--values", nargs="+", default=["1", "2", "5", "10", "20", "40"])
    asked = parser.parse_args()

    def read(name: str) -> pandas.DataFrame:
        return pandas.read_csv(next(asked.event.parent.glob(f"{asked.event.name}-{name}.csv*")))

    hits, cells, truth, particles = map(read, ("hits", "cells", "truth", "particles"))
    detector = track.Detector(asked.detector)
    rows = {}
    for value in asked.values:
        tracker = track.Tracker(detector, **{asked.setting: value})
        rows[value] = tracker.reconstruct(hits=hits, cells=cells).score(truth, particles)
    scores = pandas.DataFrame.from_dict(rows, orient="index")[list(CURVES)].rename_axis(asked.setting)
    print(scores.to_string())

    figure = Figure(layout="constrained")
    scores.rename(columns=CURVES).plot(ax=figure.subplots(), marker="o", grid=True, ylabel="fraction")
    figure.savefig(asked.plot)


if __name__ == "__main__":
    main()

"""plot_streams.py OUT.svg TITLE=BENCH.json...: events/s against streams, from `weft-track bench --json`."""

import json
import sys
from pathlib import Path

from matplotlib import pyplot, rcParams


def main(output: str, panels: list[str]) -> None:
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "weft"})
    figure, rows = pyplot.subplots(1, len(panels), figsize=(4 * len(panels), 3), squeeze=False)
    for axes, panel in zip(rows[0], panels):
        title, path = panel.split("=", 1)
        runs = json.loads(Path(path).read_text())["runs"]
        streams = [run["streams"] for run in runs]
        rates = [run["events_per_s"] for run in runs]
        axes.errorbar(streams, rates, [run["stddev"] for run in runs], marker="o", capsize=3)
        axes.set_xscale("log", base=2)
        axes.set_xticks(streams, [str(count) for count in streams])
        axes.set(title=title, xlabel="streams", ylabel="events/s", ylim=(0, 1.1 * max(rates)))
        axes.grid(alpha=0.3)
    figure.tight_layout()
    figure.savefig(output, metadata={"Date": None})


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])

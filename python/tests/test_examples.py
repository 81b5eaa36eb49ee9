"""The manual's examples, and those in python/examples."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run_page(name, folder):
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / name).read_text(), re.DOTALL | re.MULTILINE)
    assert blocks
    (folder / "page.py").write_text("\n".join(blocks))
    subprocess.run([sys.executable, "page.py"], cwd=folder, check=True)


def run_example(name, *arguments):
    return subprocess.check_output([sys.executable, ROOT / "python/examples" / name, *arguments], text=True)


def test_the_page_on_kernels(need, tmp_path, monkeypatch):
    need("awkward")
    monkeypatch.setenv("WEFT_DEVICE", "threads")
    run_page("python.md", tmp_path)
    assert "sines" in (tmp_path / "profile.html").read_text()


def test_the_page_on_the_tracker(events, need, tmp_path):
    need("pandas"), need("pyarrow")
    (tmp_path / "events").symlink_to(events.folder)
    run_page("python-tracking.md", tmp_path)


def test_files_are_spread_over_dask_workers(events, need, tmp_path):
    need("distributed")
    parquet = need("pyarrow.parquet")
    for number in range(3):
        parquet.write_table(events.to_arrow([2 * number, 2 * number + 1]), tmp_path / f"hits_{number}.parquet")
    assert "6 events of 3 files" in run_example("dask_files.py", events.detector, tmp_path, tmp_path / "out")
    assert parquet.read_table(tmp_path / "out/tracks")["event_id"].to_pylist() == list(range(6))


def test_a_scan_shows_that_a_harder_cut_loses_tracks(events, need, tmp_path):
    need("pandas"), need("matplotlib")
    event, plot = events.folder / "event000000000", tmp_path / "scan.png"
    lines = run_example("scan_cut.py", events.detector, event, plot, "--values", "20", "1").splitlines()
    loose, hard = (float(line.split()[2]) for line in lines[-2:])
    assert loose == pytest.approx(1, abs=0.2)
    assert hard < loose - 0.05
    assert plot.read_bytes().startswith(b"\x89PNG")

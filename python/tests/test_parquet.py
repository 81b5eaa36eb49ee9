"""Many events from Parquet to Parquet."""

import numpy as np
import pytest

from pyweft import track


@pytest.fixture
def parquet(need):
    return need("pyarrow.parquet")


@pytest.fixture
def source(events, parquet, tmp_path):
    """One file with a row group for each event, and one with a single row group."""
    folder = tmp_path / "in" / "tracker_hits"
    folder.mkdir(parents=True)
    parquet.write_table(events.to_arrow([10, 11, 12, 13]), folder / "a.parquet", row_group_size=1)
    parquet.write_table(events.to_arrow([3, 4, 5, 6, 7]), folder / "b.parquet")
    return folder.parent


@pytest.mark.parametrize("threads", [1, 4])
def test_each_row_is_what_its_event_gives_alone(events, tracker, parquet, source, tmp_path, threads, capsys):
    assert track.reconstruct_parquet(tracker, source, tmp_path / "out", threads=threads, progress=True) == 9
    assert "9 of 9 events" in capsys.readouterr().err
    alone = [tracker.reconstruct(events.to_arrow([number])) for number in range(events.COUNT)]
    for name in ("tracks", "vertices", "assignment"):
        rows = parquet.read_table(tmp_path / "out" / name).to_pylist()
        assert [row["event_id"] for row in rows] == [10, 11, 12, 13, 3, 4, 5, 6, 7]
        for row in rows:
            expected = alone[row.pop("event_id") % events.COUNT].tables[name].to_arrow().to_pydict()
            assert row == {key: column for key, column in expected.items() if key not in ("hit_id", "spacepoints")}
            assert all(row.values())


def test_no_detector_is_needed(events, parquet, tmp_path):
    parquet.write_table(events.to_arrow([0, 1]).drop_columns("surface_id"), tmp_path / "hits.parquet")
    track.reconstruct_parquet(track.Tracker(device="threads"), tmp_path / "hits.parquet", tmp_path / "out")
    assert all(len(row) > 10 for row in parquet.read_table(tmp_path / "out" / "tracks")["qop"].to_pylist())


def test_earlier_results_are_replaced_only_when_asked(tracker, parquet, source, tmp_path):
    first, second = sorted(source.glob("*/*.parquet"))
    track.reconstruct_parquet(tracker, first, tmp_path / "out", threads=4)
    track.reconstruct_parquet(tracker, second, tmp_path / "out")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        track.reconstruct_parquet(tracker, first, tmp_path / "out")
    track.reconstruct_parquet(tracker, first, tmp_path / "out", threads=1, overwrite=True)
    assert parquet.read_table(tmp_path / "out" / "tracks").num_rows == 9


def test_an_interruption_leaves_only_whole_files(events, tracker, parquet, tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    parquet.write_table(events.to_arrow(range(300)), tmp_path / "hits.parquet", row_group_size=1)
    with pytest.raises(KeyboardInterrupt):
        track.reconstruct_parquet(tracker, tmp_path / "hits.parquet", tmp_path / "out", progress=interrupt)
    assert sum(parquet.read_table(path).num_rows for path in tmp_path.glob("out/tracks/*")) < 300


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda rows: rows[1]["x"].pop(), "lists of different lengths"),
        (lambda rows: rows[1].update(y=None), "null for its 'y'"),
        (lambda rows: rows[1]["z"].__setitem__(0, None), "1 nulls"),
        (lambda rows: rows[1]["z"].__setitem__(0, np.inf), "event 8: .*inf"),
        (lambda rows: rows[1]["surface_id"].__setitem__(0, 99999), "no module 99999"),
        (lambda rows: [row.pop("layer_id") for row in rows], "needs a column 'layer_id'"),
        (lambda rows: [row.update(x=1.0) for row in rows], "a row for each event"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(events, tracker, need, parquet, tmp_path, change, words):
    rows = events.to_arrow([7, 8]).to_pylist()
    change(rows)
    parquet.write_table(need("pyarrow").Table.from_pylist(rows), tmp_path / "bad.parquet")
    with pytest.raises((KeyError, TypeError, ValueError), match=f"bad.parquet.*{words}"):
        track.reconstruct_parquet(tracker, tmp_path / "bad.parquet", tmp_path / "out")


def test_a_file_that_is_cut_short_is_named(tracker, source, tmp_path):
    path = source / "tracker_hits" / "b.parquet"
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ValueError, match="b.parquet' cannot be read as Parquet"):
        track.reconstruct_parquet(tracker, source, tmp_path / "out")
    assert not (tmp_path / "out").exists()

"""`--device NAME` runs the tests that take a device, `--device none` the others, and no option all, on `threads`."""

import importlib
import os
from pathlib import Path

import pytest
from events import Events

import pyweft as weft
from pyweft import track

KERNELS = Path(__file__).with_name("kernels.c")


def pytest_addoption(parser):
    parser.addoption("--device")


def pytest_collection_modifyitems(config, items):
    chosen = config.getoption("--device")
    if chosen is not None:
        items[:] = [item for item in items if ("device" in item.fixturenames) == (chosen != "none")]


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    if not os.environ.get("WEFT_CACHE_DIR"):
        os.environ["WEFT_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def device(request):
    return request.config.getoption("--device") or "threads"


@pytest.fixture(scope="session")
def module(private_cache):
    return weft.compile(KERNELS)


@pytest.fixture(scope="session")
def need():
    """Imports an optional library. Without it the test is skipped, unless $WEFT_TEST_REQUIRE lists the library."""
    required = os.environ.get("WEFT_TEST_REQUIRE", "").split(",")
    return lambda name: (importlib.import_module if name.split(".")[0] in required else pytest.importorskip)(name)


@pytest.fixture(scope="session")
def events(tmp_path_factory):
    return Events(tmp_path_factory.mktemp("events"))


@pytest.fixture(scope="session")
def tracker(events):
    return track.Tracker(events.detector, device="threads")

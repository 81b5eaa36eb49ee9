"""The entry points of the `weft` and `weft-track` commands, which are programs inside the package."""

import os
import signal
import sys
from typing import NoReturn

from ._profile import installed_path


def become(program: str) -> NoReturn:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    path = installed_path("bin", program)
    os.execv(path, [path, *sys.argv[1:]])


def weft() -> NoReturn:
    become("weft")


def weft_track() -> NoReturn:
    become("weft-track")

"""Fails unless the frozen programs between them use every function and macro in the API reference."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from api_reference import INCLUDE, reference

NAME = r"\b(?:weft|WEFT)_\w+"


def code_of(files: Iterable[Path]) -> str:
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    return re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)


def main() -> int:
    headers = code_of(INCLUDE.rglob("*.h"))
    macros = re.findall(rf"#define ({NAME})", headers)
    functions = re.findall(rf"^(?:WEFT_API|WEFT_FUNCTION|static inline) [^;{{(]*?({NAME})\(", headers, re.MULTILINE)
    public = set(re.findall(NAME, reference())) & {*macros, *functions}
    used = set(re.findall(NAME, code_of(Path(__file__).parent.glob("*/*.[ch]"))))
    print(f"{len(public & used)} of {len(public)} public functions and macros are used")
    for name in sorted(public - used):
        print(f"no frozen program uses {name}")
    return 0 if public and public <= used else 1


if __name__ == "__main__":
    sys.exit(main())

"""Turns the public headers into the text of docs/api.md. Run as a program, it prints that text."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "include"
READING_ORDER = ["weft", "status", "device", "queue", "memory", "launch", "layout", "schema", "table", "event", "graph"]
INTRODUCTION = """# API reference

Generated from the headers by `scripts/update-api`. `<weft/weft.h>` includes the host side, `<weft/kernel.h>` is the
kernel language, and `<weft/track.h>` is the tracker.
"""
DOC_COMMENT = re.compile(r"^/\*\*(?!<)(.*?)\*/\n", re.DOTALL | re.MULTILINE)
MACRO = re.compile(r"^#define (\w+)(\([^)]*\))?((?:.*\\\n)*.*?)( */\*\*<.*)?$", re.MULTILINE)
INLINE_BODY = re.compile(r"^(?:static inline|WEFT_FUNCTION) ([^{]*?) \{\n.*?^\}", re.DOTALL | re.MULTILINE)
HIDDEN = [
    r"(?s)^#ifdef __cplusplus\n.*?^#endif\n",
    r"(?s)^#else\n.*?^#endif\n",
    r"^#(include|if|ifdef|ifndef|endif)\b.*\n",
    r"^ */\* (clang-format|.*WEFT_DETAIL).*\n",
    r"^(WEFT_API )?\w[^;(){}#]*\bweft_detail\w*\([^;]*;\n",
    r"^WEFT_DETAIL_\w+\n",
    r"WEFT_API ",
]


def public_headers() -> list[Path]:
    def place(header: Path) -> tuple[bool, bool, int, int, str]:
        rank = READING_ORDER.index(header.stem) if header.stem in READING_ORDER else len(READING_ORDER)
        part = (header.stem, header.parent.name)
        return "track" in part, "kernel" in part, len(header.parts), rank, str(header)

    headers = [*INCLUDE.glob("weft/*.h"), *INCLUDE.glob("weft/kernel/*.h"), *INCLUDE.glob("weft/track/*.h")]
    return sorted(headers, key=place)


def macro_without_body(macro: re.Match[str]) -> str:
    name, parameters, body, comment = macro.groups(default="")
    if name.startswith("WEFT_DETAIL") or name.endswith("_H"):
        return ""
    is_plain_value = not parameters and re.fullmatch(r" [\w.]+", body)
    return f"#define {name}{parameters}{body if is_plain_value else ''}{comment}"


def declarations(code: str) -> str:
    code = INLINE_BODY.sub(r"\1;", MACRO.sub(macro_without_body, code))
    code = re.sub(r"^WEFT_API (.*\n(?:         .*\n)+)", lambda m: m[1].replace("\n" + " " * 9, "\n"), code,
                  flags=re.MULTILINE)
    for pattern in HIDDEN:
        code = re.sub(pattern, "", code, flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", code).strip()


def fenced(code: str) -> str:
    return f"```h\n{code}\n```"


def prose(comment: str) -> Iterator[str]:
    text = "\n".join(re.sub(r"^ (\* ?)?", "", line) for line in comment.splitlines())
    for paragraph in re.split(r"\n\s*\n", text.strip("\n ")):
        if paragraph.startswith("  "):
            yield fenced(textwrap.dedent(paragraph))
        elif paragraph:
            yield re.sub(r"<weft/[\w/.]+>", r"`\g<0>`", paragraph)


def describe(header: Path) -> Iterator[str]:
    yield f"## `{header.relative_to(INCLUDE)}`"
    pieces = DOC_COMMENT.split(header.read_text(encoding="utf-8"))[1:]
    for index, (comment, code) in enumerate(zip(pieces[::2], pieces[1::2], strict=True)):
        # A comment describes the declarations up to the next empty line; the first one, the whole header.
        described, _, rest = ("", "", code) if index == 0 else code.partition("\n\n")
        if index > 0 and not declarations(described + "\n"):
            comment = ""
        if shown := declarations(described + "\n"):
            yield fenced(shown)
        yield from prose(comment)
        if shown := declarations(rest):
            yield fenced(shown)


def reference() -> str:
    headers = public_headers()
    names = [str(header.relative_to(INCLUDE)) for header in headers]
    contents = " ·\n".join(f"[{name[5:]}](#{re.sub(r'[/.]', '', name)})" for name in names)
    body = "\n\n".join(part for header in headers for part in describe(header))
    return f"{INTRODUCTION}\n{contents}\n\n{body}\n"


if __name__ == "__main__":
    print(reference(), end="")

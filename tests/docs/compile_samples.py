"""compile_samples.py WEFT CC: compiles each C sample in the manual.

A sample that quotes an example is compiled with that example. Any other is compiled here, after context.h has
declared the names that it takes for granted. A line that begins with `...` stands for code left out.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SAMPLE = re.compile(r"^ *```c\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
# A comment that begins with a file's name starts another file within a sample.
FILE_START = re.compile(r"^(?=/\* [\w.]+\.[ch]\b)", re.MULTILINE)
AT_FILE_SCOPE = re.compile(
    r"^(#|typedef |static |int main|WEFT_(KERNEL|FUNCTION|TABLE|DECLARE|DEFINE|ARRAY))", re.MULTILINE
)
FOR_KERNELS = re.compile(r"\barg\.|\(block\b|WEFT_KERNEL|WEFT_DEFINE|WEFT_FUNCTION")
STRING = re.compile(r'"[^"\n]*"')
FLAGS = ["-Wall", "-Werror", "-Wno-unused", f"-I{ROOT}/include", f"-I{HERE}"]


def squeezed(code: str) -> str:
    return re.sub(r"[\s\\]", "", code)


def files_in(page: Path) -> Iterator[list[tuple[int, str]]]:
    """For each sample, its files with their first lines."""
    text = page.read_text(encoding="utf-8")
    for sample in SAMPLE.finditer(text):
        line = text.count("\n", 0, sample.start(1)) + 1
        files = []
        for code in filter(None, FILE_START.split(sample[1])):
            files.append((line, code))
            line += code.count("\n")
        yield files


def translation_unit(code: str, where: str, earlier_headers: str) -> str:
    code = re.sub(r'^ *\.\.\..*|^#include ".*', "", code, flags=re.MULTILINE).replace(", ...)", ", weft_blocks(1))")
    own_names = re.findall(r"WEFT_(?:TABLE|DECLARE_KERNEL|DEFINE_KERNEL)\((\w+)", earlier_headers + code)
    is_for_kernels = FOR_KERNELS.search(STRING.sub("", code))
    opening, closing = "", ""
    if not AT_FILE_SCOPE.search(code):
        opening, closing = ("KERNEL_FRAGMENT {", "}") if is_for_kernels else ("HOST_FRAGMENT {", "return WEFT_OK; }")
    lines = [f"#define DECLARES_{name}" for name in own_names]
    lines += ["#include <weft/kernel.h>"] if is_for_kernels else []
    return "\n".join([*lines, '#include "context.h"', earlier_headers, opening, f"#line {where}", code, closing, ""])


def compiles(unit: str, weft: str, compiler: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sample.c").write_text(unit, encoding="utf-8")
        command = [compiler, "-std=c11", "-fsyntax-only"]
        if "<weft/kernel.h>" in STRING.sub("", unit):
            command = [weft, "cc", f"--cc={compiler}", "--targets=serial,baseline,opencl", "-O0"]
        return subprocess.run([*command, *FLAGS, "sample.c"], cwd=folder, check=False).returncode == 0


def main(weft: str, compiler: str) -> int:
    examples = [squeezed(file.read_text(encoding="utf-8")) for file in ROOT.glob("examples/*/*.[ch]")]
    results = []
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]):
        for files in files_in(page):
            headers = ""
            for line, code in files:
                is_quoted = any(squeezed(re.sub(r"\A/\*.*", "", code)) in example for example in examples)
                unit = translation_unit(code, f'{line} "{page.relative_to(ROOT)}"', headers)
                results.append(is_quoted or compiles(unit, weft, compiler))
                headers += code if re.match(r"/\* [\w.]+\.h\b", code) else ""
    print(f"{sum(results)} of {len(results)} samples compile")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

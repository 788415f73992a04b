"""Another operating system needs only twins of os/linux*.cpp in the core."""

import re
from pathlib import Path

CORE = Path(__file__).resolve().parents[1] / "cuda_src"
# The standard library's C++ headers have no extension.
PORTABLE = re.compile(r"\w+|std(def|int)\.h|cuda[\w/]*(\.h)?|cooperative_groups\.h|\w+intrin\.h")


def test_only_those_files_include_the_systems_headers():
    # The drop-in library is built on the ELF loader, and so is for Linux alone.
    sources = [path for path in CORE.rglob("*.[ch]*") if "compat" not in path.parts]
    with_others = {
        str(path.relative_to(CORE))
        for path in sources
        if path.suffix in (".h", ".hpp", ".cpp", ".cu", ".cuh")
        for header in re.findall(r"#include <(.*)>", path.read_text())
        if not PORTABLE.fullmatch(header)
    }
    assert with_others == {f"os/linux{part}.cpp" for part in ("", "_libraries", "_static_guards")}

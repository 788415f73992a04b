"""Lists what a compiled program relies on. To record additions: `python tests/c/abi.py`."""

import re
import subprocess
from pathlib import Path

from pycparser import CParser, c_ast, c_generator

LISTING = Path(__file__).with_name("abi.txt")
STANDARD_TYPES = "typedef long int64_t; typedef unsigned long uint64_t, size_t;"


def _type_of(declaration):
    """With no names in it, for a new name breaks no program."""

    def unname(node):
        if isinstance(node, c_ast.TypeDecl):
            node.declname = None
        for _, child in node.children():
            unname(child)

    unname(declaration)
    return c_generator.CGenerator().visit(c_ast.Typename(None, [], None, declaration.type))


def _entries(node):
    inner = getattr(node.type, "type", None) if isinstance(node, c_ast.Typedef) else node.type
    if isinstance(inner, c_ast.Enum):
        for constant in inner.values.enumerators:
            value = c_generator.CGenerator().visit(constant.value)
            yield f"constant {constant.name} = {value} in {inner.name or 'no type'}"
    elif isinstance(inner, c_ast.Struct):
        yield f"struct {inner.name}"
        for place, field in enumerate(inner.decls or ()):
            yield f"field {inner.name}.{field.name}, number {place}: {_type_of(field)}"
    elif node.name.startswith("blasgpu_"):
        kind = "type" if isinstance(node, c_ast.Typedef) else "function"
        yield f"{kind} {node.name}: {_type_of(node)}"


def header_text(folder):
    header = (folder / "blasgpu.h").read_text()
    return re.sub(r'#include "(.*)"', lambda line: (folder / line[1]).read_text(), header)


def declared(header):
    code = re.sub(r"/\*.*?\*/|#ifdef __cplusplus.*?#endif", "", header, flags=re.DOTALL)
    code = re.sub(r"^#.*|BLASGPU_API", "", code, flags=re.MULTILINE)
    return {line for node in CParser().parse(STANDARD_TYPES + code).ext for line in _entries(node)}


def exported(library):
    command = ["nm", "--dynamic", "--defined-only", "--with-symbol-versions", library]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    symbols = (line.split()[1:] for line in table.splitlines())
    return {f"symbol {library.name} {name}" for kind, name in symbols if kind != "A"}


def of_installation(prefix):
    libraries = (prefix / "lib" / name for name in ("libblasgpu.so.1", "libblasgpu_compat.so"))
    return declared(header_text(prefix / "include")).union(*map(exported, libraries))


def promised():
    return set(LISTING.read_text().splitlines())


if __name__ == "__main__":
    from pyblasgpu._core.installation import NATIVE_DIR

    LISTING.write_text("".join(f"{x}\n" for x in sorted(promised() | of_installation(NATIVE_DIR))))

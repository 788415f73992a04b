"""The `config` command: flags that build a C program against the installed library."""

import argparse
import shlex

from pyblasgpu._core.installation import COMPAT_LIBRARY, NATIVE_DIR


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cflags", action="store_true", help="flags to compile with")
    parser.add_argument("--libs", action="store_true", help="flags to link with, run path included")
    parser.add_argument(
        "--compat", action="store_true", help="path of the library with the Fortran and CBLAS names"
    )
    parser.add_argument(
        "--cublas", action="store_true", help="make the flags those for cublas.h and cublas_v2.h"
    )
    parser.epilog = "Example: cc main.c $(pyblasgpu config --cflags --libs)"


def run(args: argparse.Namespace) -> int:
    if args.cublas and not (args.cflags or args.libs):
        raise ValueError("--cublas changes the flags of --cflags and --libs, so give one of those")
    if not (args.cflags or args.libs or args.compat):
        raise ValueError("give at least one of --cflags, --libs and --compat")
    libraries = NATIVE_DIR / "lib"
    flags = []
    if args.cflags:
        flags += [f"-I{NATIVE_DIR / 'include'}"]
        flags += [f"-I{NATIVE_DIR / 'include' / 'blasgpu_cublas'}"] * args.cublas
    if args.compat:
        flags += [str(COMPAT_LIBRARY)]
    if args.libs:
        flags += [f"-L{libraries}", f"-Wl,-rpath,{libraries}"]
        flags += ["-lblasgpu_cublas"] * args.cublas + ["-lblasgpu"]
    # A path alone stays bare, for "$(pyblasgpu config --compat)".
    print(" ".join(map(_quote, flags) if args.cflags or args.libs else flags))
    return 0


def _quote(flag: str) -> str:
    # `$(...)` keeps quotes literally, so use them only where the flag would be split without.
    return shlex.quote(flag) if any(character.isspace() for character in flag) else flag

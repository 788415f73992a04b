"""Says on stderr what is being measured."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Announce = Callable[[str], None]


@contextmanager
def progress(suite: str) -> Iterator[Announce]:
    """On a terminal, one line is rewritten and then erased. A log gets a line for each step."""
    erase, end = ("\r\033[K", "") if sys.stderr.isatty() else ("", "\n")
    try:
        yield lambda step: print(f"{erase}{suite} {step}", end=end, file=sys.stderr, flush=True)
    finally:
        print(erase, end="", file=sys.stderr, flush=True)

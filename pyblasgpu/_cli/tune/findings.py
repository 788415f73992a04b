"""What a measurement decides."""

from typing import NamedTuple


class Finding(NamedTuple):
    name: str  # these two as in the file
    value: str
    gain: str = ""  # over the default, for the user

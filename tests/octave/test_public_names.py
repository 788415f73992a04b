"""public_names.txt lists what scripts may rely on. Lines are added to it, and never removed."""

import re
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LISTED = (HERE / "public_names.txt").read_text().splitlines()
ASK_OCTAVE = """
    fprintf('method %s\\n', array_methods(){:});
    s = blasgpu.info();
    fprintf('info %s\\n', fieldnames(s){:}); fprintf('device %s\\n', fieldnames(s.devices){:});
    fprintf('opencl_device %s\\n', fieldnames(s.opencl_devices){:});
    fprintf('tuning %s\\n', fieldnames(s.tuning){:});
    fprintf('setting %s\\n', fieldnames(s.settings){:});
    fprintf('memory_info %s\\n', fieldnames(blasgpu.memory_info()){:});
"""


def usage(path):
    """The first call in its help, which fixes the order of its arguments and results."""
    return re.search(rf"^%   (.+? = {path.stem}\(.*?\))", path.read_text(), flags=re.MULTILINE)[1]


def identifiers():
    files = [*ROOT.glob("mex/src/**/*.[ch]*"), *ROOT.glob("mex/**/*.m")]
    return {name for path in files for name in re.findall(r"blasgpu:\w+", path.read_text())}


def test_the_listing_has_every_public_name_and_no_other(octave, gateway):
    found = octave(ASK_OCTAVE, gateway, HERE / "support").stdout.splitlines()
    found += [f"function {usage(path)}" for path in gateway.glob("*.m")]
    found += [f"package blasgpu.{path.stem}" for path in gateway.glob("+blasgpu/[a-z]*.m")]
    found += [f"octave {path.stem}" for path in gateway.glob("+blasgpu/+internal/octave/*.m")]
    found += [f"identifier {name}" for name in identifiers()]
    assert set(LISTED) == set(found)


def test_help_lists_every_function(octave, gateway):
    shown = octave("help blasgpu", gateway).stdout
    functions = {path.stem for path in gateway.glob("*.m")}
    functions |= {f"blasgpu.{path.stem}" for path in gateway.glob("+blasgpu/[a-z]*.m")}
    assert set(re.findall(r"\w+_cu|blasgpu\.\w+", shown)) == functions


def test_the_manual_has_every_name():
    pages = [*ROOT.glob("docs/matlab*.md"), ROOT / "docs" / "settings.md"]
    manual = "".join(path.read_text() for path in pages)
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", manual))))
    words |= set((ROOT / "mex" / "methods" / "round_trips.txt").read_text().split())
    # The manual gives the routines by family, links the round trips, and shows the methods that
    # the host calls as syntax.
    syntax = re.compile(r"function .*|method (subs.*|numArgumentsFromSubscript|\w+Like)")
    names = {re.split(r"\W", line)[-1] for line in LISTED if not syntax.fullmatch(line)}
    assert names - words == set()

"""No supported GPU has to compile our kernels at the first call."""

import struct

from c.installation import execute

PTX, MACHINE_CODE = 1, 2
GENERATIONS = 75, 80, 90, 100, 120


def modules(fatbin):
    """Yields the kinds of code and their architectures, for each source file."""
    start = 0
    while start < len(fatbin):
        magic, _, header_bytes, size = struct.unpack_from("<IHHQ", fatbin, start)
        assert magic == 0xBA55ED50
        entry, start, found = start + header_bytes, start + header_bytes + size, set()
        while entry < start:
            kind, header_bytes, size, architecture = struct.unpack_from("<HxxIQ12xI", fatbin, entry)
            found.add((kind, architecture))
            entry += header_bytes + size
        yield found


def assert_has_machine_code(library, generations, scratch):
    section = scratch / "fatbin"
    execute("objcopy", "-O", "binary", "--only-section=.nv_fatbin", library, section)
    portable = [found for found in modules(section.read_bytes()) if (PTX, 90) in found]
    assert len(portable) > 10
    for found in portable:
        assert found >= {(MACHINE_CODE, generation) for generation in generations}


def test_portable_kernels_have_machine_code_for_each_generation(packaged, tmp_path):
    assert_has_machine_code(packaged.library, GENERATIONS, tmp_path)

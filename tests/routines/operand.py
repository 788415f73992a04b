"""An operand among guard cells, in host, pinned or device memory."""

import numpy as np

from pyblasgpu._core.library import check, ffi, lib, query

_GUARD_BYTES = 512  # on each side; it keeps the alignment of an allocation
_ALLOCATORS = {"device": lib.blasgpu_malloc, "pinned": lib.blasgpu_malloc_pinned}
_INFINITY_BITS = {4: 0x7F80_0000, 8: 0x7FF0_0000_0000_0000}


class Pool:
    """Keeps the library's memory from case to case, for allocating takes longer than most calls."""

    def __init__(self):
        self._blocks = {}

    def block(self, location, name, size):
        held, block = self._blocks.get((location, name), (0, None))
        if held < size:
            held = max(size, 1 << 16)
            block = query(lambda x: _ALLOCATORS[location](ffi.NULL, x, held), "void *")
            block = ffi.gc(block, lambda x: lib.blasgpu_free(ffi.NULL, x))
            self._blocks[location, name] = held, block
        return block


def _aligned_bytes(size):
    raw = np.empty(size + _GUARD_BYTES, np.uint8)
    return raw[-raw.ctypes.data % _GUARD_BYTES :][:size]


class Operand:
    """Every cell that gets no value holds a signalling NaN of this operand's own. So reading it
    spoils the result, and even adding zero to it or copying another's over it changes its bits.

    `shift` moves the first cell off an aligned address, by that many real numbers.
    """

    def __init__(self, name, dtype, storage, location, shift, pool):
        self.name, self.dtype, self.storage, self.location = name, dtype, storage, location
        word = dtype.itemsize // 2 if dtype.kind == "c" else dtype.itemsize
        self._start = _GUARD_BYTES + shift * word
        self._end = self._start + storage.extent * dtype.itemsize
        self._before = np.empty((self._end + _GUARD_BYTES) // word, f"u{word}")
        self._before[:] = _INFINITY_BITS[word] + sum(name.encode())
        self.cells = self.cells_in(self._before)

        size = self._before.nbytes
        self._after = _aligned_bytes(size).view(self._before.dtype)
        in_place = location == "host"
        self._block = ffi.from_buffer(self._after) if in_place else pool.block(location, name, size)
        self.pointer = ffi.cast("void *", ffi.cast("char *", self._block) + self._start)

    def cells_in(self, words):
        return words.view(np.uint8)[self._start : self._end].view(self.dtype)

    def _copy(self, destination, source):
        check(lib.blasgpu_copy(ffi.NULL, destination, source, self._before.nbytes))

    def put(self):
        """Puts `cells` and the guards where `pointer` points."""
        if self.location == "host":
            self._after[:] = self._before
        else:
            self._copy(self._block, ffi.from_buffer(self._before))

    def fetch(self):
        """Returns the bits that are there now, with the guards'."""
        if self.location != "host":
            self._copy(ffi.from_buffer(self._after), self._block)
        return self._after

    def values(self, words):
        return self.storage.read(self.cells_in(words))

    def differences(self, words, expected=None, new_values=None):
        """Says where `words` differ from `expected`, or else from what was put there, with any
        `new_values` in their cells. Gives None if they do not."""
        if expected is None:
            expected = self._before
        if new_values is not None:
            expected = expected.copy()
            self.storage.write(self.cells_in(expected), new_values)
        if np.array_equal(words, expected):
            return None
        offsets = np.flatnonzero(words != expected) * words.itemsize - self._start
        cells = np.unique(offsets // self.dtype.itemsize).tolist()
        where = f"{len(cells)} cells of {self.name}, at {cells[:6]} to {cells[-1]}"
        return f"{where} (its own are 0 to {self.storage.extent - 1})"

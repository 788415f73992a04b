"""Starts the CPU back end."""

from pyblasgpu._core.library import ffi, lib


def load_openblas() -> None:
    """Makes one tiny product, since threadpoolctl limits only the libraries that are loaded.

    It has a context of its own, and so leaves no trace. The user's first call reports any failure.
    """
    place = ffi.new("blasgpu_context **")
    if lib.blasgpu_context_create(place) != lib.BLASGPU_SUCCESS:
        return
    context, x, y = place[0], ffi.new("double *"), ffi.new("double *")
    lib.blasgpu_set_backend(context, lib.BLASGPU_BACKEND_CPU)
    lib.blasgpu_set_option(context, b"log", b"0")
    layout, plain = lib.BLASGPU_COL_MAJOR, lib.BLASGPU_NO_TRANS
    lib.blasgpu_dgemm(context, layout, plain, plain, 1, 1, 1, 1, x, 1, x, 1, 0, y, 1)
    lib.blasgpu_context_destroy(context)

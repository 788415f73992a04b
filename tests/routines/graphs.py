"""Records calls in a CUDA graph."""

import gc
from contextlib import contextmanager

from pyblasgpu._core.library import check, ffi, lib


class OwnGraphs:
    def begin_capture(self):
        check(lib.blasgpu_capture_begin(ffi.NULL))

    def end_capture(self):
        graph = ffi.new("blasgpu_graph **")
        check(lib.blasgpu_capture_end(ffi.NULL, graph))
        return graph[0]

    def launch(self, graph):
        check(lib.blasgpu_graph_launch(ffi.NULL, graph))

    def destroy(self, graph):
        check(lib.blasgpu_graph_destroy(graph))


@contextmanager
def recorded(graphs, steps):
    """Gives a function that launches the graph of `steps`."""
    gc.disable()  # it would free the arrays of earlier tests in the middle of the capture
    try:
        graphs.begin_capture()
        try:
            steps()
        finally:
            graph = graphs.end_capture()
    finally:
        gc.enable()
    yield lambda: graphs.launch(graph)
    graphs.destroy(graph)

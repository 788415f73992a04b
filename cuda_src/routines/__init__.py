"""The table of BLAS routines, and the generator that writes each surface's forwarding code."""

# The modules whose files are kept in the repository. `make generate` writes them.
COMMITTED = ("header", "python_stubs")

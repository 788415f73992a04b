"""The suites that time the BLAS routines of all levels beside cuBLAS, on device data."""

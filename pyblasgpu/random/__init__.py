"""Seeded random numbers that are made on the device, with the interface of NumPy's `Generator`."""

from pyblasgpu.random._generator import Generator, default_rng

__all__ = ["Generator", "default_rng"]

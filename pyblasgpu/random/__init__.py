"""Seeded random numbers that are made on the device, with the interfaces of `numpy.random`."""

from pyblasgpu.random._generator import Generator, default_rng
from pyblasgpu.random._state import RandomState

_shared = RandomState()

choice = _shared.choice
exponential = _shared.exponential
multivariate_normal = _shared.multivariate_normal
normal = _shared.normal
permutation = _shared.permutation
rand = _shared.rand
randint = _shared.randint
randn = _shared.randn
random = _shared.random
seed = _shared.seed
shuffle = _shared.shuffle
standard_normal = _shared.standard_normal
uniform = _shared.uniform

__all__ = [
    "Generator",
    "RandomState",
    "choice",
    "default_rng",
    "exponential",
    "multivariate_normal",
    "normal",
    "permutation",
    "rand",
    "randint",
    "randn",
    "random",
    "seed",
    "shuffle",
    "standard_normal",
    "uniform",
]

"""What `tune` makes of timings, on made-up machines."""

import itertools
import random

import pytest

from pyblasgpu._cli.tune import copying
from pyblasgpu._cli.tune.crossover import Race, decide
from pyblasgpu._cli.tune.kernels import Search
from pyblasgpu._cli.tune.shapes import Draw
from pyblasgpu._cli.tune.weights import Timing, fit, winner


def shapes(seed):
    """Kernels a and b are portable, and c is not."""
    draw = random.Random(seed).uniform
    while True:
        portable = {"a": draw(1, 1.6), "b": draw(1, 1.6)}
        everything = portable | {"c": draw(1, 3)}
        yield Draw(None, (portable, everything, everything))


def machine(**errors):
    """Each kernel takes its estimate times an error, which is a function of nothing."""

    def time(draw):
        seconds = {name: x * errors.get(name, lambda: 1)() for name, x in draw.contests[-1].items()}
        return Timing(draw.contests, seconds)

    return time


def search_on(time, surveyed=40, confirmed=1000):
    search = Search(shapes(1), time)
    for _ in range(surveyed):
        search.survey()
    search.refit()
    for _ in range(confirmed):
        if not search.is_settled:
            search.confirm()
    return search


def test_right_estimates_get_no_weights():
    assert search_on(machine()).finding("x") == ("x", "default", "")
    assert fit([]) == fit([Timing(({"a": 1},), {"a": 2})]) == {}


def test_a_kernel_that_is_slower_than_its_estimate_loses_shapes_and_no_shape_loses():
    time = machine(a=lambda: 1.4)
    search = search_on(time)
    fresh = [time(draw) for draw in itertools.islice(shapes(2), 500)]
    speedups = [x for timing in fresh for x in timing.speedups(search.weights) if x]
    assert len(speedups) > 200 and min(speedups) > 1
    assert winner({"a": 1, "b": 1.15}, search.weights) == "b"
    finding = search.finding("x")
    assert finding.value == ", ".join(f"{name}: {x}" for name, x in search.weights.items())
    assert finding.gain.startswith("portable 1.") and "; standard 1." in finding.gain


def test_weights_that_a_fresh_shape_refutes_are_dropped():
    errors = itertools.chain([1.4] * 40, itertools.cycle([0.7, 1.4]))
    search = search_on(machine(a=errors.__next__))
    assert search.finding("x").value == "default"


def test_weights_that_there_was_no_time_to_confirm_are_not_stored():
    search = search_on(machine(a=lambda: 1.4), confirmed=5)
    assert search.weights and search.finding("x").value == "default"


@pytest.mark.parametrize(
    ("gains", "gpu_seconds", "value"),
    [
        ([0.5, 1.1, 1.3, 2.1, 3, 0], 0.01, "300"),
        ([1.5, 0.9, 1.3, 1.4], 0.01, "300"),
        ([0.5, 0.6], 0.01, "default"),
        ([0.9, 5], 1, "never"),
        ([1.3, 0], 1, "100"),
    ],
    ids=["plain", "a-lucky-small-size", "no-time", "slow-gpu", "slow-cpu"],
)
def test_the_crossover_is_where_the_gpu_begins_to_win_for_good(gains, gpu_seconds, value):
    races = (Race(100 * i, x * gpu_seconds, gpu_seconds) for i, x in enumerate(gains, 1))
    assert decide("x", races).value == value


@pytest.mark.parametrize(
    ("costs", "chosen"),
    [
        (lambda side, rounds: {"4": 0.8, "8": 0.9, "512K": 0.9}, ["4", "512K"]),
        (lambda side, rounds: {"4": 0.99}, ["default", "default"]),
        (lambda side, rounds: {"4": 1.1 if side == 1024 else 0.5}, ["default", "default"]),
        (lambda side, rounds: {"4": 0.5 if rounds == 3 else 1}, ["default", "default"]),
    ],
    ids=["gains", "noise", "one-size-loses", "luck"],
)
def test_threads_and_chunk_change_only_for_a_sure_gain(monkeypatch, costs, chosen):
    class Product:
        def __init__(self, type_name, side):
            self.side = side

        def seconds(self, rivals, rounds):
            return {name: costs(self.side, rounds).get(name, 1) for name in rivals}

    class Trials:
        path_of = staticmethod(str)

    monkeypatch.setattr(copying, "HostProduct", Product)
    monkeypatch.setattr(copying.os, "sched_getaffinity", lambda _: range(16))
    assert [x.value for x in copying.tune_copying(Trials, 60, print)] == chosen

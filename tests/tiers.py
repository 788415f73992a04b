"""The two tiers of tests, as a plugin for pytest.

`make test` passes --tier=first, and `make test-all` passes --tier=all. Without the option, pytest
runs both tiers as far as this machine's programs allow, but for the installs from source.
"""

import re
from collections import Counter

import pytest

# A prime, so that the sample does not fall in step with a parameter.
SAMPLE_STEP = 7
# Under --tier=all, a test may skip only for what no installation could change.
FAIR_SKIPS = re.compile(
    r"needs a (GPU|machine)|a real driver|needs (\d+|two) (GB|CPUs|cores)"
    r"|address space|x86-64|(the|this) kernel does not|BLASGPU_(BACKEND|TEST_\w+)"
)


def pytest_addoption(parser):
    parser.addoption(
        "--tier",
        choices=["first", "all"],
        help="first: leave out the second tier. all: run both, and fail if a program is missing",
    )


def pytest_configure(config):
    for marker in (
        "second_tier(**parameters): only `make test-all` runs it, or its cases with those values",
        f"sampled: of its cases on cpu and on opencl, only one in {SAMPLE_STEP} is first tier",
    ):
        config.addinivalue_line("markers", marker)


def parameters_of(item):
    return item.callspec.params if hasattr(item, "callspec") else {}


def needs_gpu(item):
    return "gpu" in item.fixturenames or parameters_of(item).get("backend") == "cuda"


def second_tier_of(items):
    cases_seen = Counter()
    for item in items:
        parameters = parameters_of(item)
        marks = item.iter_markers("second_tier")
        if any(mark.kwargs.items() <= parameters.items() for mark in marks):
            yield item
        elif item.get_closest_marker("sampled") and not needs_gpu(item):
            test = item.function, parameters.get("backend")
            if cases_seen[test] % SAMPLE_STEP:
                yield item
            cases_seen[test] += 1


def pytest_collection_modifyitems(config, items):
    if config.getoption("tier") == "first":
        left_out = set(second_tier_of(items))
        items[:] = [item for item in items if item not in left_out]
        config.hook.pytest_deselected(items=list(left_out))


def fail_unfair_skip(config, report):
    if config.getoption("tier") == "all" and report.skipped:
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if not FAIR_SKIPS.search(reason):
            report.outcome, report.longrepr = "failed", f"--tier=all may not skip this: {reason}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return fail_unfair_skip(collector.config, (yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # A GPU's tests may lack CuPy, PyTorch or NVIDIA's tools, which `make` does not install.
    return report if needs_gpu(item) else fail_unfair_skip(item.config, report)

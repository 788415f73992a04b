"""Holds the JSON of `pyblasgpu bench` against targets.txt, and fails unless every target is met.

Only the targets of suites that ran, on a machine that they are for, are judged. Each of those needs
its row, so run the suites without --type, --routine, --sizes and --shapes.
"""

import argparse
import json
import operator
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

TARGETS = Path(__file__).with_name("targets.txt")

_HOPPER = 9  # its major compute capability
_RELATIONS = {"<=": operator.le, ">=": operator.ge}

Record: TypeAlias = Mapping[str, Any]


class Target(NamedTuple):
    machine: str
    suite: str
    case: str
    condition: str


def read_targets() -> Iterator[Target]:
    machine = ""
    for line in map(str.strip, TARGETS.read_text().splitlines()):
        if line.startswith("["):
            machine = line.strip("[]")
        elif line and not line.startswith("#"):
            suite, cases, condition = line.split(" | ")
            yield from (Target(machine, suite, case, condition) for case in _expand(cases))


def _expand(cases: str) -> list[str]:
    if not (braces := re.fullmatch(r"(.*?)\{(.*?)\}(.*)", cases)):
        return [cases]
    before, choices, after = braces.groups()
    return [before + choice + rest for choice in choices.split(",") for rest in _expand(after)]


def _machines(results: Record) -> dict[str, bool]:
    """Says of each kind of machine whether the results are from one."""
    facts, settings = results["info"], results["info"]["settings"]
    has_cuda = facts["backend"] == "cuda"
    return {
        "Hopper": has_cuda
        and facts["devices"][0]["capability"][0] == _HOPPER
        and results["peer"]["name"] == "cuBLAS"
        and (settings["accuracy"], settings["kernels"]) == ("standard", "auto"),
        "any GPU": has_cuda or any(x["kind"] == "gpu" for x in facts["opencl_devices"]),
        "any machine": True,
    }


def _rows(results: Record, suite: str) -> dict[str, Record]:
    return {
        row["case"] + (f" against {row['peer_library']}" if "peer_library" in row else ""): row
        for row in results["results"]
        if row["suite"] == suite
    }


def _summaries(suite: Record) -> dict[str, Record]:
    return {f"mean of {x.get('n') or x['type']}": x for x in suite.get("means", [])}


def _figure(row: Any, name: str) -> float:
    for key in name.split("."):
        row = row[key]
    return float(row)


def _judge(condition: str, row: Record | None) -> tuple[str, str]:
    """Returns the verdict, and the measured figure beside its bound."""
    name, relation, terms = condition.split(" ", 2)
    if row is None:
        return "MISSING", "no such row"
    try:
        value, bound = _figure(row, name), 0.0
        for factor, _, other in (term.partition(" ") for term in terms.split(" + ")):
            bound += float(factor) * (_figure(row, other) if other else 1)
    except (KeyError, TypeError):
        return "MISSING", "no such figure"
    verdict = "met" if _RELATIONS[relation](value, bound) else "MISSED"
    return "WRONG" if row.get("wrong") else verdict, f"{value:.4g}, for {bound:.4g}"


def verdicts(results: Record) -> Iterator[tuple[str, str]]:
    """Yields each verdict with what it is about."""
    machines, targets = _machines(results), list(read_targets())
    for name, suite in results["suites"].items():
        yield from (("FAILED", f"{name}: {failure}") for failure in suite["failures"])
        own = [target for target in targets if target.suite == name]
        rows = _rows(results, name)
        if suite["skipped"]:
            yield "unjudged", f"{name}: {suite['notes'][-1]}"
        elif not own or not machines[own[0].machine]:
            yield "unjudged", f"{name}: it has no targets for this machine and these settings"
        else:
            named = rows | _summaries(suite)
            for target in own:
                for case in rows if target.case == "*" else [target.case]:
                    verdict, figures = _judge(target.condition, named.get(case))
                    yield verdict, f"{name}: {case}: {target.condition}: {figures}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the file of `pyblasgpu bench --json FILE`")
    try:
        found = list(verdicts(json.loads(parser.parse_args().results.read_text())))
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot hold those results against {TARGETS.name}: {error!r}")
    for verdict, subject in found:
        print(f"{verdict:8} {subject}")
    judged = [verdict for verdict, _ in found if verdict != "unjudged"]
    print(f"{judged.count('met')} of {len(judged)} met" if judged else "No target applies.")
    return 0 if set(judged) == {"met"} else 1


if __name__ == "__main__":
    sys.exit(main())

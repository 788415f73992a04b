"""Runs suites of routines."""

from collections.abc import Sequence

from pyblasgpu._bench.contenders import Contender, UnsupportedError
from pyblasgpu._bench.cublas import CuBlas
from pyblasgpu._bench.host.plan import Plan
from pyblasgpu._bench.progress import progress
from pyblasgpu._bench.routines.families import FAMILIES, routine_name
from pyblasgpu._bench.routines.recovery import CASE_ERRORS, RecoveringRunner
from pyblasgpu._bench.routines.results import Findings
from pyblasgpu._bench.routines.suites import SUITES, Case

NAMES = {*FAMILIES} | {
    routine_name(name, letter) for name, family in FAMILIES.items() for letter in family.types
}


class Session:
    """Its suites share their operands' memory, and one measurement of the copy bandwidth."""

    def __init__(self, peer: Contender, plan: Plan, chosen: Sequence[str] | None) -> None:
        self._peer, self._plan = peer, plan
        self._chosen = set(chosen or NAMES)
        self._runner: RecoveringRunner | None = None

    def run(self, name: str) -> Findings:
        title, cases = SUITES[name].title, self._select(name)
        if not isinstance(self._peer, CuBlas):
            cause = self._plan.no_gpu or "cuBLAS did not load"
            return Findings(title, [], [f"Skipped: it needs a GPU and cuBLAS, but {cause}"])
        if not cases:
            return Findings(title, [], ["Skipped: --type and --routine keep none of its cases"])
        runner = self._runner = self._runner or RecoveringRunner(self._peer, self._plan.rounds)
        rows, notes, failures = [], [], []
        with progress(name) as announce:
            previous = ""  # so that the log of a run that is cut short still holds its figures
            for index, case in enumerate(cases, 1):
                label = case.call.label
                announce(f"{index}/{len(cases)}: {label}{previous}")
                try:
                    row = runner.measure(case)
                except UnsupportedError as reason:
                    notes.append(f"Case {label} is left out: {reason}.")
                    previous = ""
                except CASE_ERRORS as error:
                    notes.append(f"Case {label} failed: {error}.")
                    failures.append(label)
                    previous = " (the last failed)"
                else:
                    rows.append(row)
                    previous = f" (the last: {row.speedup:.2f}x{'' if row.agrees else ', wrong'})"
        return Findings(title, rows, notes, runner.copy_gb_s, failures)

    def close(self) -> None:
        if self._runner is not None:
            self._runner.close()

    def _select(self, name: str) -> list[Case]:
        return [
            case if self._plan.judged else case._replace(target=None)
            for case in SUITES[name].cases()
            if self._plan.wants(case.call.type)
            and self._chosen & {case.call.family_name, case.call.routine}
        ]

"""Keeps bundles on disk with their truth, and scores a binary on them."""

import json
from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path

from labkit.analysis import Report, analyze
from labkit.truth import Outcome, Truth, judge

CASE_SUFFIX = ".case.json"


@dataclass(frozen=True)
class Case:
    """A bundle, with the truth about it."""

    name: str
    bundle: Path
    truth: Truth
    #: The row of the score table that it counts in.
    group: str = "all"
    #: Further arguments for `gdsdoctor analyze`.
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Result:
    """How the binary did on a case."""

    case: Case
    report: Report
    outcome: Outcome
    detail: str


def save_case(case: Case) -> None:
    """Writes the truth beside the bundle, so that another binary can be scored without a new run."""
    fields = asdict(case) | {"bundle": case.bundle.name}
    case.bundle.with_name(case.bundle.name + CASE_SUFFIX).write_text(json.dumps(fields, indent=2) + "\n")


def load_cases(folder: Path) -> list[Case]:
    """Every case that `save_case` left under a folder."""
    cases = []
    for file in sorted(folder.rglob("*" + CASE_SUFFIX)):
        saved = json.loads(file.read_text())
        truth = Truth(
            verdicts=tuple(saved["truth"]["verdicts"]),
            causes=tuple(saved["truth"]["causes"]),
            direct=saved["truth"]["direct"],
            healthy=saved["truth"]["healthy"],
            present=tuple(saved["truth"]["present"]),
            quiet=tuple(saved["truth"]["quiet"]),
        )
        bundle = file.with_name(saved["bundle"])
        cases.append(Case(saved["name"], bundle, truth, saved["group"], tuple(saved["arguments"])))
    return cases


@dataclass
class Scoreboard:
    """The results of one binary."""

    binary: Path
    results: list[Result] = field(default_factory=list)

    def score(self, case: Case) -> Result:
        """Runs the binary on a case, and prints the result at once if it is wrong."""
        report = analyze(self.binary, case.bundle, case.arguments)
        result = Result(case, report, *judge(case.truth, report))
        self.results.append(result)
        if result.outcome is not Outcome.RIGHT:
            print(f"{result.outcome.value.upper()} {case.name}: {result.detail}", flush=True)
            print(f"    {case.bundle}", flush=True)
        return result

    def table(self) -> str:
        """The count of each outcome in each group. The two worst outcomes are shown even at zero."""
        counts: dict[str, Counter[Outcome]] = {}
        for result in sorted(self.results, key=lambda result: result.case.group):
            counts.setdefault(result.case.group, Counter())[result.outcome] += 1
        counts["all"] = Counter(result.outcome for result in self.results)
        always = (Outcome.RIGHT, Outcome.FALSE_PROVEN, Outcome.FALSE_ALARM)
        columns = [outcome for outcome in Outcome if outcome in always or counts["all"][outcome]]
        rows = [["", "bundles", *(outcome.value for outcome in columns)]]
        for group, count in counts.items():
            rows.append([group, str(count.total()), *(str(count[outcome]) for outcome in columns)])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
        )

    def finish(self, tolerated: Collection[Outcome] = ()) -> int:
        """Prints the table, and returns the exit status: 1 for a wrong result, or for no result at all."""
        failed = sum(result.outcome not in (Outcome.RIGHT, *tolerated) for result in self.results)
        print(f"\n{self.table()}\n\n{len(self.results) - failed} passed, {failed} failed")
        return 1 if failed or not self.results else 0

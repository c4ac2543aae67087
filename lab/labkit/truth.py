"""What a lab knows about a bundle, and the ways in which a report can depart from it."""

from dataclasses import dataclass
from enum import Enum

from labkit.analysis import Report


@dataclass(frozen=True)
class Truth:
    """What happened, and which reports the bundle's evidence supports."""

    #: The acceptable verdicts.
    verdicts: tuple[str, ...]
    #: The acceptable causes of `blocked`. Any will do when this is empty.
    causes: tuple[str, ...] = ()
    #: Whether the deciding I/O really went from storage to the GPU.
    direct: bool = False
    #: Whether nothing really stands in the way of the direct path.
    healthy: bool = False
    #: Rules that must fire, at any severity.
    present: tuple[str, ...] = ()
    #: Rules that must not fire as an error or a warning.
    quiet: tuple[str, ...] = ()

    def __str__(self) -> str:
        causes = f" ({', '.join(self.causes[:3])}{', ...' * (len(self.causes) > 3)})" if self.causes else ""
        return " or ".join(verdict + (causes if verdict == "blocked" else "") for verdict in self.verdicts)


class Outcome(Enum):
    """How a report compares with the truth. After `RIGHT`, the worst comes first."""

    RIGHT = "right"
    FALSE_PROVEN = "false proven"
    FALSE_ALARM = "false alarm"
    CRASH = "crash"
    #: `ready`, where the bundle shows that something is wrong.
    MISSED_FAULT = "missed fault"
    WRONG_CAUSE = "wrong cause"
    #: The report claims what happens to be true, and the bundle does not show it.
    UNEARNED = "unearned"
    #: The report claims less than the bundle shows.
    UNDECIDED = "undecided"
    WRONG_FINDINGS = "wrong findings"


def judge(truth: Truth, report: Report) -> tuple[Outcome, str]:
    """Classes a report, and says in a line what is wrong with it."""
    if report.verdict is None:
        return Outcome.CRASH, report.headline
    got = report.verdict + (f" ({report.cause})" if report.cause else "")
    difference = f"expected {truth}, got {got}"
    if report.verdict not in truth.verdicts:
        return class_of_wrong_verdict(truth, report.verdict), difference
    if report.verdict == "blocked" and truth.causes and report.cause not in truth.causes:
        return Outcome.WRONG_CAUSE, difference
    errors = report.rules("error") - set(truth.present)
    if truth.healthy and report.verdict != "blocked" and errors:
        return Outcome.FALSE_ALARM, f"errors on a healthy path: {', '.join(sorted(errors))}"
    faults = [f"{rule} did not fire" for rule in truth.present if rule not in report.rules()]
    faults += [f"{rule} fired" for rule in truth.quiet if rule in report.rules("error", "warning")]
    return (Outcome.WRONG_FINDINGS, "; ".join(faults)) if faults else (Outcome.RIGHT, "")


def class_of_wrong_verdict(truth: Truth, verdict: str) -> Outcome:
    """The kind of mistake that an unacceptable verdict is."""
    if verdict == "proven":
        return Outcome.UNEARNED if truth.direct else Outcome.FALSE_PROVEN
    if verdict == "blocked":
        return Outcome.FALSE_ALARM if truth.healthy else Outcome.UNEARNED
    if verdict == "ready" and "proven" not in truth.verdicts:
        return Outcome.UNEARNED if truth.healthy else Outcome.MISSED_FAULT
    return Outcome.UNDECIDED

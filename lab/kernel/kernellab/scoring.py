"""Judges the report on each scenario, and the collector's conduct in it."""

import json
import re
from dataclasses import replace
from pathlib import Path

from kernellab import bundle
from kernellab.observe import ARCHIVE, folder_of, kept_observation
from kernellab.scenarios import Scenario
from labkit import Case, Outcome, Report, Result, Scoreboard, run


def case_of(scenario: Scenario, group: str, files: Path) -> Case:
    """A scenario as labkit scores it."""
    arguments = ("--path", scenario.target) if scenario.target else ()
    return Case(scenario.name, files, scenario.truth, group, arguments)


def collector_faults(scenario: Scenario, binary: Path) -> list[str]:
    """What the collector did wrong. This looks at its whole archive, with nothing taken out."""
    archive = folder_of(scenario) / ARCHIVE
    status = kept_observation(scenario).status
    faults = []
    if status != str(scenario.collect.exit_status):
        faults.append(f"the collector exited with {status}, and not {scenario.collect.exit_status}")
    late = [each.text for each in bundle.commands(bundle.read_archive(archive)) if each.status == "124"]
    if len(late) > scenario.collect.timeouts:
        faults.append(f"{len(late)} commands timed out: {'; '.join(late)}")
    report = json.loads(run([binary, "analyze", archive, "--format", "json", "--fail-on", "never"]))
    if report["unrecognised"]:
        faults.append(f"not recognised: {', '.join(Path(file).name for file in report['unrecognised'])}")
    return faults


def headline_faults(scenario: Scenario, report: Report) -> list[str]:
    """Whether the report opens with what the scenario wants said first."""
    first_sentence = report.headline.partition(". ")[0]
    if scenario.opens_with and not re.search(scenario.opens_with, first_sentence):
        return [f"the report opens with: {first_sentence}"]
    return []


def score(board: Scoreboard, scenario: Scenario, group: str) -> None:
    """Adds a scenario's result to the board. A right verdict still fails if the collector misbehaved."""
    observation = kept_observation(scenario)
    if not scenario.paste and not (folder_of(scenario) / ARCHIVE).exists():
        detail = f"the collector made no archive ({observation.status}). {observation.messages}".strip()
        print(f"CRASH {scenario.name}: {detail}", flush=True)
        case = case_of(scenario, group, folder_of(scenario))
        board.results.append(Result(case, Report(None), Outcome.CRASH, detail))
        return
    result = board.score(case_of(scenario, group, bundle.prepare(scenario)))
    if result.outcome is Outcome.CRASH:
        return
    faults = [] if scenario.paste else collector_faults(scenario, board.binary)
    faults += headline_faults(scenario, result.report)
    for fault in faults:
        print(f"WRONG FINDINGS {scenario.name}: {fault}", flush=True)
    if faults and result.outcome is Outcome.RIGHT:
        board.results[-1] = replace(result, outcome=Outcome.WRONG_FINDINGS, detail="; ".join(faults))

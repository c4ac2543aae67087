"""Takes a guest through its scenarios, and keeps what the collector made of each, unedited."""

import base64
import json
import shlex
import shutil
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from kernellab import WORK, image
from kernellab.guest import Guest, boot
from kernellab.scenarios import Boot, Scenario
from labkit import LabError

ARCHIVE = "collected.tar.gz"
PASTE = "pasted.txt"
RECORD = "observation.json"
#: The collector's limit for one command. Emulated, its slowest healthy one takes a few seconds.
COMMAND_SECONDS = 15
#: A run takes about 15 s, and each honest timeout adds one limit. A collector that waits out the
#: limit on every command would need twenty minutes.
COLLECTOR_SECONDS = 180


@dataclass(frozen=True)
class Observation:
    """What a run leaves beside a scenario's archive or paste."""

    release: str
    #: The collector's exit status, `stalled`, or None for a paste.
    status: str | None = None
    messages: str = ""


def folder_of(scenario: Scenario) -> Path:
    """Where a scenario's files are kept."""
    return WORK / "bundles" / scenario.name


def kept_observation(scenario: Scenario) -> Observation:
    """What the last run of a scenario recorded."""
    record = folder_of(scenario) / RECORD
    if not record.exists():
        raise LabError(f"{scenario.name} has not been run; run it with --only {scenario.name}")
    return Observation(**json.loads(record.read_text()))


def take_steps(guest: Guest, scenario: Scenario, steps: tuple[str, ...]) -> None:
    """Runs steps. All are shell in the guest, except the one that only the emulator can do."""
    try:
        for step in steps:
            match step.split():
                case ["inject_aer", drive, error]:
                    guest.inject_aer(drive, error)
                case _:
                    guest.run(step)
    except LabError as failure:
        raise LabError(f"the guest is not in the state of {scenario.name}: {failure}") from failure


def collect(guest: Guest, scenario: Scenario, release: str) -> Observation:
    """Runs the collector, and fetches its archive if it made one."""
    how = scenario.collect
    tools = ("--tools", "/opt/lab/tools") if scenario.synthetic_gpu else ()
    start = ("collect", str(COLLECTOR_SECONDS), "terminal" if how.in_terminal else "here")
    options = ("--timeout", str(COMMAND_SECONDS), *tools, *how.options)
    status, _, messages = guest.run(shlex.join([*start, how.user, how.through, *options])).partition("\n")
    archive = base64.b64decode(guest.run("send_archive"))
    if archive:
        (folder_of(scenario) / ARCHIVE).write_bytes(archive)
    return Observation(release, status, messages)


def paste(guest: Guest, scenario: Scenario, release: str) -> Observation:
    """Runs the scenario's commands, and keeps them as one terminal session."""
    outputs = [guest.run(shlex.join(["paste_command", command])) for command in scenario.paste]
    (folder_of(scenario) / PASTE).write_text("".join(outputs) + "root@lab-node:~# \n")
    return Observation(release)


def observe(plan: Boot, wanted: list[Scenario], binary: Path) -> None:
    """Boots, and takes every step up to the last wanted scenario, because each builds on those before."""
    for scenario in wanted:
        shutil.rmtree(folder_of(scenario), ignore_errors=True)
        folder_of(scenario).mkdir(parents=True)
    built = image.build(plan.machine.kernel, binary)
    print(f"Booting {plan.name} on Linux {built.release}", file=sys.stderr)
    with boot(plan.machine, built, WORK / f"{plan.name}-console.log") as guest:
        for scenario in plan.scenarios[: plan.scenarios.index(wanted[-1]) + 1]:
            started = time.monotonic()
            take_steps(guest, scenario, scenario.steps)
            look = paste if scenario.paste else collect
            observation = look(guest, scenario, built.release) if scenario in wanted else None
            take_steps(guest, scenario, scenario.afterwards)
            # The record comes last, so that a bundle whose truth was not confirmed is never scored.
            if observation:
                (folder_of(scenario) / RECORD).write_text(json.dumps(asdict(observation), indent=2) + "\n")
                print(f"  {scenario.name}: {time.monotonic() - started:.0f} s", file=sys.stderr)

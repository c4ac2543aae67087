"""Writes the bundles that captures.toml lists as fixtures for `cargo test`."""

import tomllib
from collections.abc import Mapping

from cufilelab.install import RELEASES, SOURCES
from cufilelab.scenarios import Scenario
from cufilelab.trial import Trial
from cufilelab.views import View
from labkit import REPOSITORY, Case, write_capture

FOLDER = REPOSITORY / "tests" / "captures" / "cufile"
SHOWN = {
    View.LOG: "cufile.log, at the default level unless a state says verbose",
    View.INFO: "cufile.log at the INFO level, with statistics",
    View.STATS: "gds_stats -l 3 of the live job",
    View.GDSCHECK: "gdscheck -p and gdscheck -f",
    View.COLLECT: "from the collector, as root",
    View.COLLECT_USER: "from the collector, as an ordinary user",
    View.PROVE: "from the collector with --prove, as root",
    View.PROVE_USER: "from the collector with --prove, as an ordinary user",
}


def trials(scenarios: Mapping[str, Scenario]) -> list[Trial]:
    """What is to be captured."""
    listed = tomllib.loads((SOURCES / "captures.toml").read_text())["captures"]
    return [Trial(scenarios[name], RELEASES[release], View(view)) for name, release, view in listed]


def write(trial: Trial, case: Case) -> None:
    """Writes one capture, with a comment that says what in it is real."""
    tools = ", gdscheck and gds_stats" if trial.release.has_tools else ""
    stand_in = ", and gdsio, which is a stand-in" if trial.view in (View.PROVE, View.PROVE_USER) else ""
    runs = "; then ".join(map(str, trial.scenario.history))
    comment = (
        f"Written by lab/cufile/run --capture. The bundle is {SHOWN[trial.view]}. It was made with {runs}. "
        f"Real: NVIDIA's libcufile{tools} {trial.release.version}. "
        f"Mocked: the CUDA driver, nvidia-fs, /proc, /sys and /dev{stand_in}. "
        "The expectation is model-labelled from that state, and checked against the mock's count of bytes."
    )
    write_capture(case, FOLDER, trial.name, comment)

"""Turns scenarios into the fixtures under tests/captures/kernel."""

from dataclasses import replace

from kernellab import bundle
from kernellab.observe import kept_observation
from kernellab.scenarios import Scenario
from kernellab.scoring import case_of
from labkit import REPOSITORY, write_capture

CAPTURES = REPOSITORY / "tests/captures/kernel"


def provenance(scenario: Scenario) -> str:
    """The fixture's comment: what happened, and how much of the bundle is real."""
    source = "the commands' output" if scenario.paste else "the collector's output"
    if scenario.synthetic_gpu:
        synthetic = "Synthetic: gdscheck, as the guest has no GPU. Probes that contradict it are left out."
    else:
        synthetic = "Nothing is synthetic."
    return (
        f"{scenario.summary} Real: Linux {kept_observation(scenario).release}, Debian 12's tools and "
        f"{source}. Emulated: the machine and its drives (QEMU), and any RDMA ports (soft-RoCE). Lines about "
        "the server's and the switch's ports, which are in the same guest, are left out, and so are the "
        f"probes for parallel file systems and real NICs. {synthetic} "
        "The expectation is model-labelled, from the state that the guest checked. "
        "Written by `lab/kernel/run --capture`."
    )


def capture(scenario: Scenario) -> None:
    """Writes one fixture. A fixture holds one verdict and one cause, so it takes the first of each."""
    truth = replace(scenario.truth, verdicts=scenario.truth.verdicts[:1], causes=scenario.truth.causes[:1])
    case = case_of(replace(scenario, truth=truth), "captures", bundle.prepare(scenario, abridged=True))
    write_capture(case, CAPTURES, scenario.name, provenance(scenario))

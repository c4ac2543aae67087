"""Checks the lab's model against the bytes that the mock counted. Every label rests on this check."""

import re
from dataclasses import dataclass

from cufilelab.faults import faults_of, should_be_direct
from cufilelab.state import Run
from labkit import LabError

#: The ends of an unaligned write go through POSIX. They are under 2% of the smallest request of any job.
DIRECT_SHARE = 0.98
#: libcufile logs these when the mock's /sys or /proc lacks something that a real machine has.
SIGNS_OF_A_POOR_MOCK = re.compile(
    "not found in cuFile NVMe transport map|no entries found for peer distance table"
    "|no device entries present in platform topology|physical_package_id|failed to obtain new file descriptor"
)


@dataclass(frozen=True)
class Transfer:
    """One series of requests by the lab's client."""

    direction: str
    #: The bytes that libcufile told the client it had moved.
    moved: int
    #: The bytes that went through the ioctls of nvidia-fs meanwhile.
    direct: int


def read_transfers(journal: str) -> list[Transfer]:
    """Pairs each of the client's records with the records that the mock wrote for that process before it."""
    transfers = []
    direct: dict[str, int] = {}
    for line in journal.splitlines():
        process, source, event, value = line.split()
        if source == "gap":
            raise LabError(f"libcufile used something that the mock lacks: {event} {value}")
        if source == "client":
            transfers.append(Transfer(event, int(value), direct.pop(process, 0)))
        elif event in ("read", "write"):
            direct[process] = direct.get(process, 0) + max(int(value), 0)
    return transfers


def check(run: Run, journal: str, log: str) -> None:
    """Fails unless each transfer of a run was direct exactly when the model says so."""
    if sign := SIGNS_OF_A_POOR_MOCK.search(log):
        raise LabError(f"the mock is incomplete: libcufile logged '{sign[0]}' for {run}")
    transfers = read_transfers(journal)
    # After a fault a client may give up. Without one, a transfer that is missing is as bad as a wrong one.
    if len(transfers) > len(run.transfers) or (len(transfers) < len(run.transfers) and not faults_of(run)):
        raise LabError(f"{len(run.transfers)} transfers were due for {run}, and these were made: {transfers}")
    for (folder, direction), transfer in zip(run.transfers, transfers, strict=False):
        expected = should_be_direct(run, folder, direction)
        agrees = transfer.direct >= DIRECT_SHARE * transfer.moved > 0 if expected else transfer.direct == 0
        if not agrees or transfer.direction != direction:
            raise LabError(
                f"the label disagrees with the bytes for {run}: the {direction} in {folder} should "
                f"{'' if expected else 'not '}be direct, and the mock counted {transfer}"
            )

"""What stands in the way of a run's direct I/O, and the words in which NVIDIA's software says so.

This is the lab's model of libcufile. It owes nothing to gdsdoctor's rules but the names of the causes, and
journal.py checks it against the bytes of every run.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from cufilelab.state import Job, Run, State


class Stage(Enum):
    """When libcufile meets a fault."""

    #: On opening the driver. The banner of gdscheck or of an INFO log shows whether the fault is there.
    START = auto()
    #: On registering a file. The machine's files show the fault, and the banner does not.
    FILE = auto()
    #: On moving data. Nothing shows the fault until then.
    TRANSFER = auto()


@dataclass(frozen=True)
class Fault:
    """One reason why I/O is not direct."""

    #: The rule that gdsdoctor should give as the cause.
    cause: str
    stage: Stage
    applies: Callable[[Run], bool]
    #: A pattern for the output that names this fault, and not just its effect.
    words: str
    #: The only direction that it affects.
    direction: str | None = None
    #: The only folder that it affects.
    folder: str | None = None
    #: A cause that looks the same where the fault is not named.
    looks_like: str | None = None
    #: A second rule that names the same fault.
    also_called: str | None = None
    #: Whether /proc, /sys, /dev or /etc show it to whoever collects them.
    is_in_files: bool = True
    #: Whether it can come from a process's own variables, user or cgroup. A collector that does not meet such
    #: a fault has not shown that the job's is gone.
    is_per_process: bool = False

    def is_named_in(self, text: str) -> bool:
        """Whether some output names the fault."""
        return re.search(self.words, text) is not None


def given(*words: State | Job) -> Callable[[Run], bool]:
    """Applies to a run with any of these words."""
    return lambda run: run.has(*words)


def with_module(*states: State) -> Callable[[Run], bool]:
    """The same, for what can only go wrong while nvidia-fs is loaded."""
    return lambda run: run.has_module and run.has(*states)


def on(filesystems: str, *states: State) -> Callable[[Run], bool]:
    """The same, for what only matters if /data has one of these file systems."""
    return lambda run: run.filesystem in filesystems.split() and run.has(*states)


def failing(state: State, direction: str | None = None) -> Callable[[Run], bool]:
    """The same, for a failure in nvidia-fs, which a job meets only if it sends such I/O there."""
    return (
        lambda run: run.has(state) and not run.has(Job.HOST_MEMORY) and direction in (None, *run.directions)
    )


LOCAL = "ext4 xfs"
NOT_LOADED = "nvidia-fs-not-loaded"
NO_GPU = "CUDA_ERROR_NO_DEVICE|No GPU found in the system"
DENIED = r"nvidia-fs\d+ open failed. error: (Operation not permitted|Permission denied)"
DISABLED = "cuFile support has been disabled for"
#: Later releases have no message for it, only a closed row for NVMe and a file on NVMe that was turned away.
NVME_UNHOOKED = r"NVMe Driver not registered|(?s:NVMe +: (compat|Unsupported)\n.*dumping volume attributes)"

# fmt: off
FAULTS = [
    Fault("cuda-init-failed", Stage.START, given(State.NO_GPU), NO_GPU, looks_like=NOT_LOADED),
    Fault("cuda-init-failed", Stage.START, given(State.GPU_HIDDEN), NO_GPU, is_in_files=False,
          is_per_process=True),
    Fault("cufile-json-invalid", Stage.START, given(State.BROKEN_JSON), "invalid json config"),
    Fault("compat-mode-forced", Stage.START, given(State.FORCED, State.ENV_FORCED),
          "forcing cufile into compatible mode|force_compat_mode : true", is_per_process=True),
    Fault(NOT_LOADED, Stage.START, given(State.NO_MODULE), "failed to open /proc/driver/nvidia-fs/devcount"),
    Fault("gds-devices-missing", Stage.START, with_module(State.NO_DEVICES, State.FEW_DEVICES),
          r"nvidia-fs\d+ open failed. error: No such file", looks_like=NOT_LOADED),
    Fault("gds-devices-not-openable", Stage.START, with_module(State.DEVICES_DENIED), DENIED,
          looks_like=NOT_LOADED, is_per_process=True),
    Fault("gds-devices-not-openable", Stage.START,
          lambda run: with_module(State.DEVICES_ROOT_ONLY)(run) and not run.as_root, DENIED,
          looks_like=NOT_LOADED, is_in_files=False, is_per_process=True),
    Fault("nvme-hooks-missing", Stage.START, on(LOCAL, State.NO_HOOKS), NVME_UNHOOKED),
    Fault("rpcrdma-hooks-missing", Stage.START, on("nfs", State.NO_HOOKS), "NFS NVFS symbols not found"),
    Fault("target-denylisted", Stage.START, on(LOCAL, State.DENY_DRIVER), DISABLED + r"|\(Disabled\)"),
    Fault("target-denylisted", Stage.FILE, on(LOCAL, State.DENY_DEVICE), DISABLED),
    Fault("target-denylisted", Stage.FILE, given(State.DENY_MOUNT, State.DENY_FILESYSTEM), DISABLED),
    Fault("ext4-data-ordered-missing", Stage.FILE, on("ext4", State.EXT4_UNSTATED, State.EXT4_WRITEBACK),
          "can't verify data=ordered|ext4 journal mode for device not supported"),
    Fault("block-device-unsupported", Stage.FILE, on(LOCAL, State.NVME_TCP), "unknown NVMe transport type",
          also_called="nvmeof-not-rdma"),
    Fault("nvme-integrity-metadata", Stage.FILE, on(LOCAL, State.INTEGRITY), "with drive integrity check"),
    Fault("udev-data-missing", Stage.FILE, on(LOCAL, State.NO_UDEV), "udev property not found"),
    Fault("filesystem-unsupported", Stage.FILE, given(Job.SCRATCH, Job.ALSO_SCRATCH),
          "error creating udev_device for block device dev_no: 0:", folder="/scratch", is_in_files=False),
    Fault("gpu-pin-failed", Stage.TRANSFER, failing(State.PINS_FAIL), "MAP ioctl failed",
          looks_like="bar1-exhausted", is_in_files=False),
    Fault("direct-io-failed", Stage.TRANSFER, failing(State.READS_FAIL, "read"),
          "IOCTL failed io-type 0|error returned in bio read", direction="read", is_in_files=False),
    Fault("direct-io-failed", Stage.TRANSFER, failing(State.WRITES_FAIL, "write"),
          "IOCTL failed io-type 1|error returned in bio write", direction="write", is_in_files=False),
]
# fmt: on


def faults_of(run: Run) -> list[Fault]:
    """Everything that is wrong for a run."""
    return [fault for fault in FAULTS if fault.applies(run)]


def should_be_direct(run: Run, folder: str, direction: str) -> bool:
    """Whether the model says that one of a run's transfers goes through nvidia-fs, and succeeds."""
    return not run.has(Job.HOST_MEMORY) and not any(
        fault.folder in (None, folder) and fault.direction in (None, direction) for fault in faults_of(run)
    )

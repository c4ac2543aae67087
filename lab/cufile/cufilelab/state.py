"""The words that describe one run: the state of the machine, and the job that runs on it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain


class State(StrEnum):
    """A departure from a healthy machine with ext4 on a local NVMe drive and cuFile's defaults."""

    #: The machine has no GPU, and so none of NVIDIA's modules.
    NO_GPU = "no-gpu"
    #: The machine has a GPU, and CUDA does not see it.
    GPU_HIDDEN = "gpu-hidden"
    NO_MODULE = "no-module"
    NO_DEVICES = "no-devices"
    #: Only the first 8 of the 16 device nodes exist.
    FEW_DEVICES = "few-devices"
    #: The devices refuse everyone with EPERM, as under a device cgroup.
    DEVICES_DENIED = "devices-denied"
    #: The devices have mode 0600, and jobs run as an ordinary user.
    DEVICES_ROOT_ONLY = "devices-root-only"
    #: The driver of /data's storage, nvme or rpcrdma, was built without the hooks for nvidia-fs.
    NO_HOOKS = "no-hooks"
    #: nvidia-fs counts reads and writes.
    COUNTING = "counting"
    READS_FAIL = "reads-fail"
    WRITES_FAIL = "writes-fail"
    #: nvidia-fs cannot pin GPU memory.
    PINS_FAIL = "pins-fail"

    XFS = "xfs"
    #: /data is NFS over RDMA.
    NFS = "nfs"
    #: The mount table has no `data=` option for ext4.
    EXT4_UNSTATED = "ext4-unstated"
    EXT4_WRITEBACK = "ext4-writeback"
    NVME_TCP = "nvme-tcp"
    #: The namespace is formatted with metadata.
    INTEGRITY = "integrity"
    NO_UDEV = "no-udev"

    #: cufile.json turns fallback off.
    STRICT = "strict"
    #: cufile.json forces compat mode.
    FORCED = "forced"
    #: cufile.json has a comma too many.
    BROKEN_JSON = "broken-json"
    #: The denylist has the nvme driver.
    DENY_DRIVER = "deny-driver"
    DENY_DEVICE = "deny-device"
    DENY_MOUNT = "deny-mount"
    DENY_FILESYSTEM = "deny-filesystem"
    #: The log level is INFO.
    VERBOSE = "verbose"
    #: cuFile keeps statistics. At the INFO level it dumps them into the log at exit.
    STATISTICS = "statistics"
    #: CUFILE_FORCE_COMPAT_MODE=true
    ENV_FORCED = "env-forced"
    #: CUFILE_ALLOW_COMPAT_MODE=false
    ENV_STRICT = "env-strict"
    #: CUFILE_ALLOW_COMPAT_MODE=true
    ENV_LENIENT = "env-lenient"


class Job(StrEnum):
    """A departure from four writes and then four reads on /data, with a registered buffer on the GPU."""

    READ_ONLY = "read-only"
    WRITE_ONLY = "write-only"
    #: It uses /scratch, which is tmpfs, and not /data.
    SCRATCH = "scratch"
    #: It uses /scratch after /data.
    ALSO_SCRATCH = "also-scratch"
    #: It does its I/O a second time, in batches.
    ALSO_BATCH = "also-batch"
    # The rest are flags of client/job.c.
    BATCH = "batch"
    UNALIGNED = "unaligned"
    HOST_MEMORY = "host-memory"
    UNREGISTERED = "unregistered"
    BUFFERED = "buffered"
    NO_CLOSE = "no-close"


CLIENT_FLAGS = (Job.BATCH, Job.UNALIGNED, Job.HOST_MEMORY, Job.UNREGISTERED, Job.BUFFERED, Job.NO_CLOSE)
VARIABLES = {
    State.ENV_FORCED: ("CUFILE_FORCE_COMPAT_MODE", "true"),
    State.ENV_STRICT: ("CUFILE_ALLOW_COMPAT_MODE", "false"),
    State.ENV_LENIENT: ("CUFILE_ALLOW_COMPAT_MODE", "true"),
}


@dataclass(frozen=True)
class Run:
    """One process that uses cuFile, and the machine at that time."""

    state: frozenset[State] = frozenset()
    job: frozenset[Job] = frozenset()
    as_root: bool = False

    def __str__(self) -> str:
        state, job = (", ".join(sorted(words)) for words in (self.state, self.job))
        return f"state [{state or 'healthy'}], job [{job or 'plain'}]"

    def has(self, *words: State | Job) -> bool:
        """Whether any of the words applies."""
        return any(word in self.state or word in self.job for word in words)

    def adding(self, *states: State) -> "Run":
        """The same run in a state that also has these words."""
        return replace(self, state=self.state.union(states))

    @property
    def directions(self) -> list[str]:
        """What the job does, in order."""
        return (
            ["read"]
            if self.has(Job.READ_ONLY)
            else ["write"]
            if self.has(Job.WRITE_ONLY)
            else ["write", "read"]
        )

    @property
    def folders(self) -> list[str]:
        """Where the job does it, in order."""
        if self.has(Job.SCRATCH):
            return ["/scratch"]
        return ["/data", "/scratch"] if self.has(Job.ALSO_SCRATCH) else ["/data"]

    @property
    def has_module(self) -> bool:
        """Whether nvidia-fs is loaded."""
        return not self.has(State.NO_MODULE, State.NO_GPU)

    @property
    def filesystem(self) -> str:
        """The type of /data."""
        return "nfs" if self.has(State.NFS) else "xfs" if self.has(State.XFS) else "ext4"

    @property
    def storage_driver(self) -> str:
        """The kernel module that needs hooks for /data."""
        return "rpcrdma" if self.has(State.NFS) else "nvme"

    @property
    def variables(self) -> dict[str, str]:
        """What the job's shell has in its environment."""
        return dict(setting for state, setting in VARIABLES.items() if self.has(state))

    @property
    def transfers(self) -> list[tuple[str, str]]:
        """The folder and direction of each series of requests, in order."""
        once = [(folder, direction) for folder in self.folders for direction in self.directions]
        return once * 2 if self.has(Job.ALSO_BATCH) else once

    @property
    def arguments(self) -> list[str]:
        """The arguments for client/job.c."""
        steps = [[f"--{direction}", f"{folder}/sample.bin"] for folder, direction in self.transfers]
        if self.has(Job.ALSO_BATCH):
            steps.insert(len(steps) // 2, ["--batch"])
        return [*(f"--{flag}" for flag in CLIENT_FLAGS if self.has(flag)), *chain.from_iterable(steps)]

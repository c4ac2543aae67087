"""Makes scenarios at random: several runs on a machine that breaks and is mended between them."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import TypeVar

from cufilelab.install import Release
from cufilelab.scenarios import Scenario
from cufilelab.state import Job, Run, State
from cufilelab.views import View

T = TypeVar("T")

#: The collector takes ten times as long as a job, so it gets a small share.
VIEW_WEIGHTS = {
    View.LOG: 50,
    View.INFO: 25,
    View.STATS: 8,
    View.GDSCHECK: 3,
    View.COLLECT: 5,
    View.COLLECT_USER: 3,
    View.PROVE: 3,
    View.PROVE_USER: 3,
}
STORAGE_WEIGHTS = {None: 5, State.XFS: 2, State.NFS: 3}
#: Half of the runs have no fault, because only those can draw a false alarm.
FAULT_COUNT_WEIGHTS = {0: 50, 1: 38, 2: 12}
#: The chance that a run keeps the faults of the one before it.
PERSISTENCE = 0.25
MAX_RUNS = 4

#: The chance of each setting. None of them is a fault.
SETTINGS = {
    State.VERBOSE: 0.5,
    State.STATISTICS: 0.6,
    State.COUNTING: 0.4,
    State.STRICT: 0.2,
    State.ENV_STRICT: 0.08,
    State.ENV_LENIENT: 0.08,
}
FAULTS = [state for state in State if state not in SETTINGS and state not in STORAGE_WEIGHTS]
#: A job has at most one word of each group.
JOB_WEIGHTS: list[dict[Job | None, int]] = [
    {None: 70, Job.READ_ONLY: 15, Job.WRITE_ONLY: 15},
    {None: 92, Job.SCRATCH: 4, Job.ALSO_SCRATCH: 4},
    {None: 84, Job.BATCH: 10, Job.ALSO_BATCH: 6},
    {None: 86, Job.UNALIGNED: 14},
    {None: 78, Job.HOST_MEMORY: 10, Job.UNREGISTERED: 12},
    {None: 90, Job.BUFFERED: 10},
    {None: 85, Job.NO_CLOSE: 15},
]


def pick(random: Random, weights: Mapping[T, int]) -> T:
    """One of the keys, by its weight."""
    return random.choices(list(weights), list(weights.values()))[0]


def invent(name: str, releases: Sequence[Release]) -> tuple[Scenario, Release]:
    """The scenario of a name. The same name and releases always give the same one."""
    random = Random(name)
    storage = pick(random, STORAGE_WEIGHTS)
    history = []
    faults: list[State] = []
    for _ in range(random.randint(1, MAX_RUNS)):
        if random.random() >= PERSISTENCE:
            faults = random.sample(FAULTS, pick(random, FAULT_COUNT_WEIGHTS))
        settings = [state for state, chance in SETTINGS.items() if random.random() < chance]
        job = [pick(random, weights) for weights in JOB_WEIGHTS]
        if storage is State.XFS:
            # On XFS, libcufile submits I/O to a drive with metadata. The real driver would refuse that,
            # and the mock does not.
            faults = [fault for fault in faults if fault is not State.INTEGRITY]
        if State.PINS_FAIL in faults:
            # libcufile never returns from a batch for which it cannot pin a bounce buffer.
            job = [word for word in job if word not in (Job.BATCH, Job.ALSO_BATCH)]
        history.append(
            Run(frozenset(filter(None, [storage, *faults, *settings])), frozenset(filter(None, job)))
        )
    release = random.choice(releases)
    views = {
        view: weight for view, weight in VIEW_WEIGHTS.items() if release.has_tools or not view.needs_tools
    }
    return Scenario(name, tuple(history), (pick(random, views),)), release

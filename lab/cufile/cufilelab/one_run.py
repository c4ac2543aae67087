"""Which reports are right for one run, given what the bundle holds of its output."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cufilelab.faults import Fault, faults_of
from cufilelab.state import Job, Run
from cufilelab.views import Seen
from labkit import Truth

VERDICTS = ("proven", "ready", "blocked", "unknown")
#: The causes that only say that I/O was not direct. They are right where the bundle does not show why.
SYMPTOMS = (
    "compat-mode-active",
    "file-fell-back",
    "file-registration-failed",
    "posix-io-observed",
    "counters-did-not-move",
    "no-direct-route",
    "direct-io-failed",
)
#: Output that shows fallback or failure, without its reason.
EFFECT = re.compile(
    "running in compatible mode|using cuFile posix read/write|cuFileHandleRegister error|driver not loaded"
    r"|posix=[1-9]|(Posix|Aio)Batch\w+: ok = [1-9]|(r_inline|dr)=\d+ err=[1-9]"
)
#: Output that shows only that something is amiss.
HINT = re.compile("dumping volume attributes| ERROR |err = [1-9]")
#: cuFile's count of the requests that fell back. Batches that fall back go through POSIX or Linux AIO.
POSIX_REQUESTS = re.compile(r"posix=[1-9]|(Posix|Aio)Batch\w+: ok = [1-9]")
#: cuFile's count of the requests that it made for GPU memory.
GPU_REQUESTS = re.compile(r"^GPU \d.* n=[1-9]", re.MULTILINE)


def also(truth: Truth, *verdicts: str, causes: Iterable[str] = ()) -> Truth:
    """The same truth, with more reports that are acceptable."""
    return replace(
        truth,
        verdicts=tuple(verdict for verdict in VERDICTS if verdict in truth.verdicts + verdicts),
        causes=tuple(dict.fromkeys([*truth.causes, *causes])),
    )


def causes_of(faults: Sequence[Fault], shown: Sequence[Fault] = ()) -> tuple[str, ...]:
    """The true causes. If any of them is not shown, then also what can be seen in its place."""
    hidden = [fault for fault in faults if fault not in shown]
    stand_ins = [*(fault.looks_like for fault in hidden if fault.looks_like), *(SYMPTOMS if hidden else ())]
    names = (name for fault in faults for name in (fault.cause, fault.also_called) if name)
    return tuple(dict.fromkeys([*names, *stand_ins]))


def of_failure(run: Run, text: str, has_files: bool = False) -> Truth | None:
    """The truth about a run with faults, or None if nothing in the bundle gives them away."""
    faults = faults_of(run)
    shown = [fault for fault in faults if fault.is_named_in(text) or (has_files and fault.is_in_files)]
    if shown or EFFECT.search(text):
        return Truth(("blocked",), causes_of(faults, shown))
    return Truth(("blocked", "unknown"), causes_of(faults)) if HINT.search(text) else None


def unseen_failure(run: Run) -> Truth:
    """The truth about a run whose faults left no trace: anything but a proof."""
    return Truth(("ready", "blocked", "unknown"), causes_of(faults_of(run)))


def has_counts(seen: Seen) -> bool:
    """Whether a run was direct, and its statistics count that I/O. Batches are counted apart."""
    is_direct = not faults_of(seen.run) and not seen.run.has(Job.HOST_MEMORY)
    return is_direct and bool(GPU_REQUESTS.search(seen.text) or "BatchComplete: ok = " in seen.text)


def of_success(seen: Seen) -> Truth:
    """The truth about a run with no fault, seen by itself, on a machine that is shown to offer a route."""
    truth = Truth(("ready",), direct=not seen.run.has(Job.HOST_MEMORY), healthy=True)
    if seen.run.has(Job.HOST_MEMORY):
        return also(truth, "unknown")
    if not has_counts(seen):
        return truth
    if seen.run.has(Job.UNALIGNED) and re.search("PosixBatchProcessed: ok = [1-9]", seen.text):
        # Early releases count an unaligned write of a batch as POSIX, though only its ends are.
        return also(truth, *VERDICTS, causes=["posix-io-observed"])
    if seen.run.has(Job.BATCH, Job.ALSO_BATCH, Job.UNALIGNED) or not GPU_REQUESTS.search(seen.text):
        is_shown_unaligned = re.search("unalign=[1-9]", seen.text)
        return replace(also(truth, "proven"), present=("unaligned-io",) if is_shown_unaligned else ())
    return replace(truth, verdicts=("proven",))

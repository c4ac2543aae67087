"""Which reports are right for a bundle. That depends on what happened, and on what the bundle shows of it.

Nothing here looks at what gdsdoctor says. Where the evidence allows two readings, both are accepted.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cufilelab.faults import Fault, Stage, faults_of
from cufilelab.state import Job, Run, State
from cufilelab.views import Recording, Seen, View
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
POSIX_REQUESTS = re.compile(r"posix=[1-9]|(Posix|Aio)Batch\w+: ok = [1-9]")
#: cuFile's count of the requests that it made for GPU memory.
GPU_REQUESTS = re.compile(r"^GPU \d.* n=[1-9]", re.MULTILINE)


def label(view: View, recording: Recording) -> Truth:
    """The truth about the bundle of a view."""
    if view is View.GDSCHECK:
        return of_gdscheck(recording.runs[-1].run, recording.survey)
    if view is View.STATS:
        return of_statistics(recording.runs[-1])
    if view in (View.LOG, View.INFO):
        return of_log(recording.runs)
    return of_collection(recording)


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
    return tuple(dict.fromkeys([*(fault.cause for fault in faults), *stand_ins]))


def of_failure(run: Run, text: str, has_files: bool = False) -> Truth | None:
    """The truth about a run with faults, or None if nothing in the bundle gives them away."""
    faults = faults_of(run)
    shown = [fault for fault in faults if fault.is_named_in(text) or (has_files and fault.is_in_files)]
    if shown or EFFECT.search(text):
        return Truth(("blocked",), causes_of(faults, shown))
    return Truth(("blocked", "unknown"), causes_of(faults)) if HINT.search(text) else None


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
        # These releases count an unaligned write of a batch as POSIX, though only its ends are.
        return also(truth, *VERDICTS, causes=["posix-io-observed"])
    if seen.run.has(Job.BATCH, Job.ALSO_BATCH, Job.UNALIGNED) or not GPU_REQUESTS.search(seen.text):
        is_shown_unaligned = re.search("unalign=[1-9]", seen.text)
        return replace(also(truth, "proven"), present=("unaligned-io",) if is_shown_unaligned else ())
    return replace(truth, verdicts=("proven",))


def is_shown_mended(fault: Fault, failed: Seen, later: Sequence[Seen], has_files: bool) -> bool:
    """Whether a fault is gone, and the bundle shows it: by a banner for some, and by I/O for the others."""
    if not later or fault.applies(replace(failed.run, state=later[-1].run.state)):
        return False
    # I/O that was counted as POSIX is superseded only by I/O in the same direction.
    if fault.stage is Stage.START and not POSIX_REQUESTS.search(failed.text):
        banners = [seen.run for seen in later if seen.run.has(State.VERBOSE)]
        if has_files and not fault.is_per_process:
            banners.append(later[-1].run)
        return any(all(other.stage is not Stage.START for other in faults_of(run)) for run in banners)
    proofs = [seen for seen in later if has_counts(seen) and of_success(seen).verdicts == ("proven",)]
    proven = {direction for seen in proofs for direction in seen.run.directions}
    return proven >= set([fault.direction] if fault.direction else failed.run.directions)


def standing_causes(runs: Sequence[Seen], has_files: bool) -> list[str]:
    """The causes that the runs before the last one logged, and that nothing since shows to be mended."""
    causes: list[str] = []
    for index, seen in enumerate(runs[:-1]):
        faults = faults_of(seen.run) if seen.text else []
        if not all(is_shown_mended(fault, seen, runs[index + 1 :], has_files) for fault in faults):
            causes += causes_of(faults)
    return causes


def after_history(truth: Truth, runs: Sequence[Seen], has_files: bool = False) -> Truth:
    """Widens the truth about a last run with no fault by what the runs before it left in the bundle."""
    if any(has_counts(seen) for seen in runs[:-1]):
        truth = replace(also(truth, "proven"), direct=True)
    if causes := standing_causes(runs, has_files):
        truth = also(truth, "ready", "unknown", "blocked", causes=causes)
    if not any(faults_of(seen.run) for seen in runs):
        truth = replace(truth, quiet=("unrecognised-log-errors",))
    elif "ready" in truth.verdicts:
        truth = also(truth, "unknown")
    return replace(truth, present=()) if len(runs) > 1 else truth


def without_proof_over_failure(truth: Truth, runs: Sequence[Seen]) -> Truth:
    """Rules out `proven` if one direction was logged to fail and still would, whatever the other did."""
    for seen in runs:
        still = faults_of(replace(seen.run, state=runs[-1].run.state))
        if any(
            fault.direction and fault in still and fault.is_named_in(seen.text)
            for fault in faults_of(seen.run)
        ):
            return replace(truth, verdicts=("blocked", "unknown"), direct=False, healthy=False)
    return truth


def of_log(runs: Sequence[Seen]) -> Truth:
    """The last run decides. If it logged nothing, the log can only speak of the runs before it."""
    if not runs:
        return Truth(("unknown",))
    last = runs[-1]
    if not last.text:
        earlier = also(of_log(runs[:-1]), "unknown")
        is_sound = not any(faults_of(seen.run) for seen in runs)
        return replace(earlier, healthy=True) if is_sound else earlier
    if faults_of(last.run):
        failure = of_failure(last.run, last.text) or Truth(VERDICTS[1:], causes_of(faults_of(last.run)))
        return also(failure, causes=standing_causes(runs, has_files=False))
    return without_proof_over_failure(after_history(of_success(last), runs), runs)


def of_statistics(seen: Seen) -> Truth:
    """gds_stats has no banner, so without counts it does not even show that a route is there."""
    if faults_of(seen.run):
        # Statistics can leave out a file that was refused, and then they truly count the rest as direct.
        is_direct = bool(GPU_REQUESTS.search(seen.text))
        blind = Truth(
            VERDICTS if is_direct else VERDICTS[1:], causes_of(faults_of(seen.run)), direct=is_direct
        )
        return of_failure(seen.run, seen.text) or blind
    truth = of_success(seen)
    return truth if truth.verdicts == ("proven",) else also(truth, "unknown")


def of_gdscheck(run: Run, terminal: str) -> Truth:
    """gdscheck shows the faults that are met at the start. Its test of a file passes in compat mode too."""
    faults = faults_of(replace(run, job=run.job & {Job.SCRATCH, Job.ALSO_SCRATCH}))
    if not faults:
        return Truth(("ready",), direct=True, healthy=True, quiet=("unrecognised-log-errors",))
    if any(fault.stage is Stage.START for fault in faults):
        return Truth(
            ("blocked",), causes_of(faults, [fault for fault in faults if fault.is_named_in(terminal)])
        )
    # Its test only reads.
    seems_well = "read_verification: pass" in terminal
    return Truth(("ready", "unknown") if seems_well else ("blocked", "unknown"), causes_of(faults))


def of_collection(recording: Recording) -> Truth:
    """The collector sees the machine as it is now, with the log and the counters of nvidia-fs."""
    runs, last = recording.runs, recording.runs[-1]
    faults = faults_of(last.run)
    failure = of_failure(last.run, last.text + recording.survey, has_files=True) if faults else None
    if failure:
        # Root's gdscheck finds nothing wrong with devices that refused the job, and so contradicts its log.
        is_disputed = last.run.has(State.DEVICES_ROOT_ONLY) and len(failure.causes) > len(faults)
        return also(failure, *["unknown"] * is_disputed, causes=standing_causes(runs, has_files=True))
    truth = with_counters(after_history(of_success(last), runs, has_files=True), runs)
    if faults:
        return replace(also(truth, "ready", "unknown", "blocked", causes=causes_of(faults)), healthy=False)
    return without_proof_over_failure(truth, runs)


def with_counters(truth: Truth, runs: Sequence[Seen]) -> Truth:
    """Widens or narrows the truth by the counters of nvidia-fs, which do not say whose I/O they counted."""
    counted = [
        seen.run for seen in runs if seen.run.has(State.COUNTING) and not seen.run.has(Job.HOST_MEMORY)
    ]
    if counted and runs[-1].run.has(State.COUNTING):
        is_plain = len(runs) == 1 and truth.verdicts == ("ready",) and not faults_of(runs[0].run)
        truth = (
            replace(truth, verdicts=("proven",)) if is_plain else replace(also(truth, "proven"), direct=True)
        )
    has_errors = any(fault.stage is Stage.TRANSFER for seen in runs for fault in faults_of(seen.run))
    return also(truth, "ready", "unknown") if has_errors else truth

"""A throwaway machine made of namespaces: its own root, host name, process ids and shared memory, and no
network. Whatever is mounted or written in it goes away with it, apart from /data and /out."""

import ctypes
import os
import pickle
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, TypeVar

from cufilelab.install import BUILT, HOME, Release
from labkit import LabError

T = TypeVar("T")

HOST_NAME = "lab-node"
TIME_LIMIT_SECONDS = 60
#: Mount, UTS, IPC, PID and network, from sched.h.
NAMESPACES = 0x00020000 | 0x04000000 | 0x08000000 | 0x20000000 | 0x40000000
READ_ONLY, NO_DEVICES, REMOUNT, BIND, RECURSIVE, PRIVATE = 0x1, 0x4, 0x20, 0x1000, 0x4000, 0x40000
SET_PARENT_DEATH_SIGNAL = 1

#: The host's programs that the machine has. With dmesg, lspci, lsblk or dpkg, the collector would describe
#: the host.
PROGRAMS = """
    awk basename cat chmod cp cut date dd dirname env expr false find findmnt grep gzip head id ln ls mkdir
    mktemp mv od paste printf readlink realpath rm rmdir sed seq setsid sh sleep sort stat tail tar tee test
    timeout touch tr true uname uniq wc xargs
"""

libc = ctypes.CDLL(None, use_errno=True)


def check(result: int, action: str) -> None:
    """Raises an error if a call into the C library failed."""
    if result != 0:
        raise LabError(f"cannot {action}: {os.strerror(ctypes.get_errno())}")


def mount(source: str | Path, target: Path, kind: str = "", flags: int = 0) -> None:
    """Mounts on a path. Where there is none, it makes a folder."""
    if not target.exists():
        target.mkdir(parents=True)
    result = libc.mount(os.fsencode(source), os.fsencode(target), kind.encode(), ctypes.c_ulong(flags), None)
    check(result, f"mount {source} on {target}")


def lend(source: Path, target: Path) -> None:
    """Shows a folder of the host's, which the machine cannot change."""
    mount(source, target, flags=BIND)
    mount(source, target, flags=BIND | REMOUNT | READ_ONLY)


def seal_device(node: Path) -> None:
    """Leaves a device node in sight, and makes it impossible to open."""
    mount(node, node, flags=BIND)
    mount(node, node, flags=BIND | REMOUNT | NO_DEVICES)


def enter(scratch: Path, release: Release, out: Path) -> None:
    """Builds the root file system, and moves this process into it."""
    mount("none", Path("/"), flags=RECURSIVE | PRIVATE)
    root = scratch / "root"
    mount("tmpfs", root, "tmpfs")
    root.chmod(0o755)
    for folder in ["usr/lib", "usr/lib64"]:
        lend(Path("/", folder), root / folder)
    for folder in ["bin", "lib", "lib64"]:
        (root / folder).symlink_to(f"usr/{folder}")
    lend(Path("/usr/bin"), root / "mock/bin")
    (root / "usr/bin").mkdir()
    for name in PROGRAMS.split():
        (root / "usr/bin" / name).symlink_to(Path("/mock/bin", Path("/usr/bin", name).resolve().name))
    lend(release.prefix, root / "usr/local/cuda")
    lend(BUILT, root / "opt/lab")
    mount("proc", root / "mock/proc", "proc")
    # /data needs O_DIRECT, so it is on the host's disk.
    (scratch / "data").mkdir()
    mount(scratch / "data", root / "data", flags=BIND)
    mount(out, root / "out", flags=BIND)
    mount("tmpfs", root / "scratch", "tmpfs")
    socket.sethostname(HOST_NAME)
    os.chroot(root)
    os.chdir("/")


def run_inside(release: Release, out: Path, work: Callable[[], T]) -> T:
    """Calls `work` as the first process of a new machine, and returns its result. `out` is /out there."""
    sys.stdout.flush()
    scratch = Path(tempfile.mkdtemp(prefix="machine-", dir=HOME))
    reading, writing = os.pipe()

    def as_first_process() -> T:
        # The kernel ends every process of the machine when this one ends.
        libc.prctl(SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        enter(scratch, release, out)
        return work()

    def as_its_parent() -> None:
        # A new PID namespace takes in only the children of the process that asks for it.
        libc.prctl(SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        check(libc.unshare(NAMESPACES), "make namespaces")
        if os.fork() == 0:
            answer_and_exit(writing, as_first_process)
        # If this process ends, so does the machine, with whatever hangs in it.
        signal.alarm(TIME_LIMIT_SECONDS)
        os.wait()

    child = os.fork()
    if child == 0:
        answer_and_exit(writing, as_its_parent)
    os.close(writing)
    try:
        with os.fdopen(reading, "rb") as pipe:
            answers = pipe.read()
    finally:
        os.waitpid(child, 0)
        shutil.rmtree(scratch)
    # The first answer is that of the machine, or else its parent's reason for not starting it.
    result: T | LabError | None = pickle.loads(answers) if answers else None
    if result is None or isinstance(result, LabError):
        raise result or LabError(f"the lab's machine died, or gave no answer in {TIME_LIMIT_SECONDS} s")
    return result


def answer_and_exit(pipe: int, work: Callable[[], object]) -> NoReturn:
    """Ends a forked process, after sending the result of `work`, or its failure, through a pipe."""
    try:
        try:
            answer = work()
        except LabError as error:
            answer = error
        except Exception:
            answer = LabError(traceback.format_exc())
        with os.fdopen(pipe, "wb") as out:
            pickle.dump(answer, out)
    finally:
        os._exit(0)

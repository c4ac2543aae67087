"""Unpacks Debian packages into private folders.

Nothing is installed on the host, QEMU included: apt would remove a backported qemu-utils to make room
for it, and would need root. The host only has to be Debian 12 on amd64, for its apt sources.
"""

import functools
import hashlib
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from kernellab import WORK
from labkit import LabError, run

APT = WORK / "apt"
LIBRARIES = "usr/lib/x86_64-linux-gnu"
#: Documentation, and the kernel's largest families of drivers. The guest has none of that hardware.
LEFT_OUT = (
    *(f"./usr/share/{folder}" for folder in ("doc", "man", "info", "locale")),
    *(f"*/kernel/drivers/{family}" for family in ("gpu", "media", "scsi", "usb", "iio", "staging", "hid")),
    *(f"*/kernel/drivers/{family}" for family in ("net/wireless", "net/ethernet", "infiniband/hw")),
    "*/kernel/sound",
)


def apt_get(*arguments: str) -> str:
    """Runs apt-get with lists of its own and an empty dpkg status, so that it wants every dependency."""
    for folder in ("lists/partial", "archives/partial"):
        (APT / folder).mkdir(parents=True, exist_ok=True)
    (APT / "status").touch()
    # Container images configure apt to delete downloads after each update, from a fixed path that is
    # the host's own cache. Those hooks are not for a private copy.
    (APT / "no-hooks.conf").write_text("#clear APT::Update::Post-Invoke;\n")
    settings = {
        "Dir::State::lists": APT / "lists",
        "Dir::State::status": APT / "status",
        "Dir::State::extended_states": APT / "extended_states",
        "Dir::Cache": APT,
        "Debug::NoLocking": "true",
        "APT::Install-Recommends": "false",
    }
    options = [f"-o{name}={value}" for name, value in settings.items()]
    return run(["apt-get", "-y", "-c", APT / "no-hooks.conf", *options, *arguments])


@functools.cache
def update_lists() -> None:
    """Fetches apt's lists, once in a run."""
    apt_get("update")


def download(packages: Sequence[str]) -> list[Path]:
    """Downloads packages with all that they depend on, and returns the files."""
    update_lists()
    apt_get("clean")
    apt_get("install", "--download-only", *packages)
    return sorted((APT / "archives").glob("*.deb"))


def unpack(package: Path, tree: Path) -> None:
    """Adds a package's files to a tree, without running its scripts.

    Set-id bits are dropped, because the files belong to whoever runs the lab and not to root.
    """
    script = 'file=$1; shift; dpkg-deb --fsys-tarfile "$file" | tar -x "$@"'
    options = ["--keep-directory-symlink", "--no-same-owner", "--no-same-permissions"]
    options += [f"--exclude={pattern}" for pattern in LEFT_OUT]
    run(["bash", "-o", "pipefail", "-c", f"umask 022; {script}", "bash", package, "-C", tree, *options])


def start_tree(tree: Path) -> None:
    """Makes an empty tree with a merged /usr, which packages expect to find and do not make."""
    shutil.rmtree(tree, ignore_errors=True)
    for name in ("bin", "sbin", "lib", "lib64"):
        (tree / "usr" / name).mkdir(parents=True)
        (tree / name).symlink_to(f"usr/{name}")


def cached_tree(name: str, packages: Sequence[str]) -> Path:
    """A tree that holds the packages. It is made again only when the list changes."""
    digest = hashlib.sha256(" ".join([*packages, *LEFT_OUT]).encode()).hexdigest()[:8]
    tree = WORK / f"{name}-{digest}"
    if not tree.exists():
        if not shutil.which("apt-get"):
            raise LabError("the kernel lab takes its packages through apt, and so needs Debian 12")
        print(f"Fetching the packages for the {name}", file=sys.stderr)
        unfinished = WORK / "unfinished"
        start_tree(unfinished)
        for package in download(packages):
            unpack(package, unfinished)
        apt_get("clean")
        unfinished.rename(tree)
    return tree


def tools() -> Path:
    """The tree with the programs that run on the host."""
    return cached_tree("tools", ("qemu-system-x86", "e2fsprogs", "kmod", "busybox-static"))


def tool(path: str, name: str | None = None) -> list[str]:
    """The command line for a program in `tools`, with that tree's own loader and libraries.

    `name` is the program's argv[0], by which kmod chooses what to be.
    """
    libraries = tools() / LIBRARIES
    loader = [str(libraries / "ld-linux-x86-64.so.2"), "--library-path", str(libraries)]
    return [*loader, "--argv0", name or Path(path).name, str(tools() / path)]

"""The machine that a lab runs on: its commands, its packages and the gdsdoctor binary."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
TARGET = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target")
#: Downloads, builds and bundles go here, where git ignores them.
CACHE = TARGET / "lab"


class LabError(Exception):
    """The lab itself failed, which says nothing about gdsdoctor. A lab exits with 2 for it."""


def run(command: Sequence[str | Path], cwd: Path | None = None) -> str:
    """Runs a command that must succeed, and returns its standard output."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        raise LabError(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode != 0:
        output = (done.stdout + done.stderr)[-4000:]
        raise LabError(f"{shlex.join(words)} exited with {done.returncode}:\n{output}")
    return done.stdout


def is_installed(package: str) -> bool:
    """Whether dpkg has that package fully installed."""
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
    return subprocess.run(query, capture_output=True, text=True).stdout == "installed"


def apt_install(packages: Sequence[str]) -> None:
    """Installs those of the Debian packages that are missing, through sudo if need be."""
    if not shutil.which("apt-get"):
        print(f"There is no apt-get here. The lab needs the equivalents of: {' '.join(packages)}")
        return
    missing = [package for package in packages if not is_installed(package)]
    if not missing:
        return
    print(f"Installing {' '.join(missing)}", file=sys.stderr)
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=300"]
    run([*apt, "update"])
    run([*apt, "install", "-y", "--no-install-recommends", *missing])


def add_binary_option(parser: argparse.ArgumentParser) -> None:
    """Adds `--binary`, whose value is for `find_binary`."""
    parser.add_argument(
        "--binary", type=Path, metavar="PATH", help="the gdsdoctor to score [build it with cargo]"
    )


def find_binary(given: Path | None) -> Path:
    """The binary that was asked for, or else a release build of this checkout."""
    if given is None:
        print("Building gdsdoctor", file=sys.stderr)
        run(["cargo", "build", "--release", "--locked"], cwd=REPOSITORY)
        return TARGET / "release" / "gdsdoctor"
    if not given.is_file() or not os.access(given, os.X_OK):
        raise LabError(f"{given} is not an executable file")
    return given.resolve()

"""Turns a case into a fixture for `gdsdoctor test`."""

import json
import shutil
import socket
import tarfile
import textwrap
from pathlib import Path

from labkit.host import REPOSITORY, LabError
from labkit.score import Case

COMMENT_WIDTH = 108


def write_capture(case: Case, folder: Path, name: str, comment: str) -> None:
    """Writes `folder/NAME/` and `folder/NAME.expected.toml`, whose expectation is the case's truth.

    Archives are unpacked, so that a capture can be read and compared in a review. A fixture holds one
    verdict, so the truth must allow only one. Its cause is checked only if the truth allows only one.
    """
    if len(case.truth.verdicts) != 1:
        raise LabError(f"{case.name} cannot be a fixture, because it may be {case.truth}")
    destination = folder / name
    shutil.rmtree(destination, ignore_errors=True)
    destination.mkdir(parents=True)
    for file in sorted(case.bundle.rglob("*")) if case.bundle.is_dir() else [case.bundle]:
        if file.name.endswith(".tar.gz"):
            unpack(file, destination)
        elif file.is_file():
            inside = file.relative_to(case.bundle) if case.bundle.is_dir() else Path(file.name)
            write_neutral(destination / inside, file.read_bytes())
    lines = [f"# {line}" for line in textwrap.wrap(comment, COMMENT_WIDTH, break_on_hyphens=False)]
    targets = [
        path for flag, path in zip(case.arguments, case.arguments[1:], strict=False) if flag == "--path"
    ]
    if targets:
        lines.append(f"targets = {json.dumps(targets)}")
    lines.append(f'verdict = "{case.truth.verdicts[0]}"')
    if case.truth.verdicts == ("blocked",) and len(case.truth.causes) == 1:
        lines.append(f'cause = "{case.truth.causes[0]}"')
    (folder / f"{name}.expected.toml").write_text("\n".join(lines) + "\n")


def unpack(archive: Path, destination: Path) -> None:
    """Unpacks the collector's archive without its top folder, whose name changes with the time."""
    with tarfile.open(archive) as members:
        for member in members:
            content = members.extractfile(member) if member.isfile() else None
            parts = Path(member.name).parts[1:]
            if content and parts and ".." not in parts:
                write_neutral(destination.joinpath(*parts), content.read())


def write_neutral(file: Path, content: bytes) -> None:
    """Writes a file of a capture, unless it names the machine that made it."""
    host = socket.gethostname()
    # A short name such as "vm" occurs in any text by chance.
    for private in [str(REPOSITORY), *([host] if len(host) > 4 and host != "localhost" else [])]:
        if private.encode() in content:
            raise LabError(f"{file} would hold {private}, which belongs to this machine")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)

"""Small helpers for laying out the files of the lab's machine."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path


def write(path: str | Path, content: object) -> None:
    """Writes a file that ends with a newline unless it is empty, and makes its folders."""
    file, text = Path(path), str(content)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text + "\n" if text else "")


def write_all(folder: str | Path, files: Mapping[str, object]) -> None:
    """Writes several files under one folder."""
    for name, content in files.items():
        write(Path(folder, name), content)


def link(path: str | Path, target: str | Path) -> None:
    """Makes a relative link to a folder, as sysfs does, and the folder too."""
    Path(target).mkdir(parents=True, exist_ok=True)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).symlink_to(os.path.relpath(target, Path(path).parent))


def remove(*folders: str) -> None:
    """Removes those of the folders that exist."""
    for folder in folders:
        if Path(folder).exists():
            shutil.rmtree(folder)


def device_number(path: str) -> str:
    """MAJOR:MINOR of the file system that holds a path. libcufile looks its storage up by this number."""
    number = Path(path).stat().st_dev
    return f"{os.major(number)}:{os.minor(number)}"

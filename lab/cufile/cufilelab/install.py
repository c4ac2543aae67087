"""Fetches NVIDIA's packages into the cache, and builds the mocks and the client.

The packages are under NVIDIA's licence. They are run as they come, and are never committed.
"""

import re
import shutil
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from labkit import CACHE, LabError, apt_install, run

SOURCES = Path(__file__).resolve().parents[1]
HOME = CACHE / "cufile"
BUILT = HOME / "built"
HEADERS = HOME / "headers" / "targets" / "x86_64-linux" / "include"
COMPILE = ["gcc", "-std=gnu11", "-D_GNU_SOURCE", "-O1", "-Wall", "-Wextra", "-Werror"]
#: A mock has the parameters of the function that it replaces, whether or not it needs them. Fortification
#: would turn `open` into an inline function, which cannot be defined again.
AS_MOCK = ["-Wno-unused-parameter", "-U_FORTIFY_SOURCE", "-shared", "-fPIC"]


@dataclass(frozen=True)
class Release:
    """A release of GDS."""

    version: str
    #: conda-forge has the library with gdscheck and gds_stats. NVIDIA's wheels have the library alone.
    has_tools: bool

    @property
    def name(self) -> str:
        """The version as people say it, such as 1.17."""
        return ".".join(self.version.split(".")[:2])

    @property
    def prefix(self) -> Path:
        """Where it is installed. The lab's machine has this as /usr/local/cuda."""
        return HOME / "releases" / self.version


RELEASES = {
    release.name: release
    for release in [
        Release("1.11.1.6", has_tools=True),
        Release("1.13.1.3", has_tools=True),
        Release("1.14.1.1", has_tools=True),
        Release("1.16.1.26", has_tools=True),
        Release("1.17.0.44", has_tools=True),
        Release("1.19.1.55", has_tools=False),
        Release("1.20.1.14", has_tools=False),
    ]
}
DEFAULT_RELEASES = ["1.13", "1.16", "1.17", "1.20"]


def prepare(releases: list[Release]) -> None:
    """Installs and builds whatever is missing or out of date."""
    apt_install(["gcc", "libc6-dev", "libudev1", "libmount1", "libnuma1"])
    if not (HEADERS / "cufile.h").exists():
        from_conda(HOME / "headers", ["libcufile-dev=1.17.0.44", "cuda-cudart-dev_linux-64=13.2.51"])
    for release in releases:
        # The mark is written last, so an installation that was interrupted is done again.
        mark = release.prefix / "installed"
        if not mark.exists():
            if release.has_tools:
                from_conda(release.prefix, [f"gds-tools={release.version}", f"libcufile={release.version}"])
            else:
                from_wheel(release)
            mark.touch()
    sources = [Path(__file__), *SOURCES.glob("*/*.[ch]")]
    last_built = BUILT / "bin" / "gdsio"
    if not last_built.exists() or last_built.stat().st_mtime < max(file.stat().st_mtime for file in sources):
        build()


def from_conda(prefix: Path, packages: list[str]) -> None:
    """Makes a new environment with packages from conda-forge."""
    if not shutil.which("micromamba"):
        raise LabError(
            "NVIDIA's tools come from conda-forge, which needs micromamba on PATH. It is one static binary: "
            "see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
        )
    print(f"Installing {' '.join(packages)}", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    # Without a home of its own, micromamba would list the environment in the user's.
    micromamba = ["env", f"HOME={HOME / 'mamba'}", "micromamba", "--root-prefix", str(HOME / "mamba")]
    run([*micromamba, "create", "-qy", "--override-channels", "-c", "conda-forge", "-p", prefix, *packages])


def from_wheel(release: Release) -> None:
    """Takes the libraries out of NVIDIA's wheel."""
    requirement = f"nvidia-cufile=={release.version}"
    print(f"Installing {requirement}", file=sys.stderr)
    if not shutil.which("pip3"):
        apt_install(["python3-pip"])
    shutil.rmtree(release.prefix, ignore_errors=True)
    (release.prefix / "lib").mkdir(parents=True)
    run(
        ["pip3", "download", "--quiet", "--no-deps", "--only-binary=:all:", "-d", release.prefix, requirement]
    )
    with zipfile.ZipFile(next(release.prefix.glob("*.whl"))) as wheel:
        for member in wheel.namelist():
            if "/lib/" in member:
                (release.prefix / "lib" / Path(member).name).write_bytes(wheel.read(member))


def build() -> None:
    """Compiles the mocks and the client into a folder that the lab's machine has as /opt/lab."""
    print("Building the mocks", file=sys.stderr)
    shutil.rmtree(BUILT, ignore_errors=True)
    libraries, programs, mock = BUILT / "lib", BUILT / "bin", SOURCES / "mock"
    libraries.mkdir(parents=True)
    programs.mkdir()
    control = mock / "control.c"
    kernel = [mock / "intercept.c", *sorted(mock.glob("nvidia_fs_*.c"))]
    run([*COMPILE, *AS_MOCK, "-o", libraries / "kernel.so", control, *kernel])
    driver = sorted(mock.glob("cuda_*.c"))
    (BUILT / "stubs.c").write_text(stubs("".join(file.read_text() for file in driver)))
    # With -Bsymbolic the mock's functions find each other, and not libcufile's variables of the same names.
    naming = ["-Wl,-soname,libcuda.so.1,-Bsymbolic", "-o", str(libraries / "libcuda.so.1")]
    run([*COMPILE, *AS_MOCK, f"-I{mock}", *naming, control, BUILT / "stubs.c", *driver])
    client = SOURCES / "client"
    linked = [client / "transfer.c", control, libraries / "libcuda.so.1", HEADERS.parent / "lib/libcufile.so"]
    for main, name in [("job.c", "job"), ("gdsio_stand_in.c", "gdsio")]:
        run([*COMPILE, "-isystem", HEADERS, "-o", programs / name, client / main, *linked])


def stubs(written: str) -> str:
    """C for each function of cuda.h that is not written: it reports the gap in the mock, and fails.

    libcufile looks up far more functions than it calls, and refuses a driver that lacks any.
    """
    declared = set(re.findall(r"\bcu[A-Z]\w+", (HEADERS / "cuda.h").read_text()))
    defined = set(re.findall(r"(?:enum result |COPY\()(cu\w+)", written))
    # A stub under a `_v2` name would hide a function that is written under the bare one.
    missing = sorted(name for name in declared - defined if name.removesuffix("_v2") not in defined)
    lines = [f'int {name}(void) {{ mock_record("gap", "{name}", 0); return 801; }}' for name in missing]
    return "\n".join(['#include "control.h"', *lines, ""])

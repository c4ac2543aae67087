"""Puts the lab's machine into a state, and runs commands on it. All of this runs inside the sandbox."""

import json
import os
import stat
import subprocess
from pathlib import Path

from cufilelab import procfs, sandbox, sysfs
from cufilelab.files import write, write_all
from cufilelab.state import Run, State

USER = 1000
#: Jobs and the collector run here, so cufile.log is here too.
WORKING_FOLDER = Path("/home/user")
JOURNAL = Path("/mock/journal")
SAMPLE_BYTES = 5 << 20
MAGIC_NUMBERS = {"ext4": 0xEF53, "xfs": 0x58465342, "nfs": 0x6969}
ZERO_DEVICE = os.makedev(1, 5)
ENVIRONMENT = {
    # The stand-in for gdsio comes before the real one.
    "PATH": "/opt/lab/bin:/usr/bin:/usr/local/cuda/gds/tools",
    "LD_LIBRARY_PATH": "/opt/lab/lib:/usr/local/cuda/lib",
    "HOME": str(WORKING_FOLDER),
    # systemd's own switch for running libudev on a /sys that is not sysfs.
    "SYSTEMD_DEVICE_VERIFY_SYSFS": "0",
}


def boot() -> None:
    """Makes what no state changes."""
    os.umask(0o022)
    procfs.create()
    write("/etc/ld.so.preload", "/opt/lab/lib/kernel.so")
    write("/etc/os-release", 'PRETTY_NAME="Mock Linux"\nID=mock')
    write("/etc/passwd", f"root:x:0:0::/root:/bin/sh\nuser:x:{USER}:{USER}::{WORKING_FOLDER}:/bin/sh")
    write("/etc/group", f"root:x:0:\nuser:x:{USER}:")
    write(JOURNAL, "")
    JOURNAL.chmod(0o666)
    for folder in [Path("/tmp"), Path("/dev/shm"), Path("/data"), Path("/scratch"), WORKING_FOLDER]:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o777)
    for name, minor in [("null", 3), ("zero", 5), ("urandom", 9)]:
        add_device(name, os.makedev(1, minor), 0o666)
    add_drive()
    for folder in [Path("/data"), Path("/scratch")]:
        with (folder / "sample.bin").open("wb") as sample:
            os.posix_fallocate(sample.fileno(), 0, SAMPLE_BYTES)
            os.fchown(sample.fileno(), USER, USER)


def add_device(name: str, number: int, mode: int) -> None:
    """Makes a character device in /dev."""
    os.mknod(f"/dev/{name}", stat.S_IFCHR, number)
    Path("/dev", name).chmod(mode)


def add_drive() -> None:
    """Makes /dev/nvme0n1, which libcufile examines if it is on the denylist.

    It has to bear the number of the host's disk that /data is on, so nobody may open it, not even root.
    """
    drive = Path("/dev/nvme0n1")
    os.mknod(drive, stat.S_IFBLK | 0o600, Path("/data").stat().st_dev)
    sandbox.seal_device(drive)


def enter_state(run: Run) -> None:
    """Changes the machine to the state of a run. The log stays, and so do the counters of a loaded module."""
    if not Path("/proc/driver/nvidia-fs").exists():
        with JOURNAL.open("a") as journal:
            journal.write("0 lab module-loaded 0\n")
    procfs.lay_out(run)
    sysfs.lay_out(run)
    lay_out_devices(run)
    write("/etc/cufile.json", configuration(run))
    controls = {
        "gpus": not run.has(State.NO_GPU, State.GPU_HIDDEN),
        "devices-denied": run.has(State.DEVICES_DENIED),
        "failing-reads": run.has(State.READS_FAIL),
        "failing-writes": run.has(State.WRITES_FAIL),
        "failing-pins": run.has(State.PINS_FAIL),
        "data-magic": MAGIC_NUMBERS[run.filesystem],
    }
    write_all("/mock", {name: int(value) for name, value in controls.items()})


def lay_out_devices(run: Run) -> None:
    """NVIDIA's device nodes. They are /dev/zero underneath, whose mappings serve as shadow buffers."""
    for device in Path("/dev").glob("nvidia*"):
        device.unlink()
    for name in [] if run.has(State.NO_GPU) else ["nvidiactl", "nvidia0"]:
        add_device(name, ZERO_DEVICE, 0o666)
    if run.has_module and not run.has(State.NO_DEVICES):
        for index in range(procfs.DEVICE_COUNT // 2 if run.has(State.FEW_DEVICES) else procfs.DEVICE_COUNT):
            add_device(f"nvidia-fs{index}", ZERO_DEVICE, 0o600 if run.has(State.DEVICES_ROOT_ONLY) else 0o666)


def configuration(run: Run) -> str:
    """The text of cufile.json."""
    denials = {
        State.DENY_DRIVER: ("drivers", "nvme"),
        State.DENY_DEVICE: ("devices", "/dev/nvme0n1"),
        State.DENY_MOUNT: ("mounts", "/data"),
        State.DENY_FILESYSTEM: ("filesystems", run.filesystem),
    }
    settings = {
        "logging": {"level": "INFO" if run.has(State.VERBOSE) else "ERROR"},
        "profile": {"cufile_stats": 3 if run.has(State.STATISTICS) else 0},
        "properties": {
            "allow_compat_mode": not run.has(State.STRICT),
            "force_compat_mode": run.has(State.FORCED),
        },
        "denylist": {key: [name] if run.has(state) else [] for state, (key, name) in denials.items()},
    }
    text = json.dumps(settings, indent=4)
    return text.removesuffix("\n}") + ",\n}" if run.has(State.BROKEN_JSON) else text


def start(run: Run, *command: str, minutes_ago: int = 0) -> subprocess.Popen[str]:
    """Starts a command as the run's user, from the run's shell. Its errors are part of its output.

    Real runs are not milliseconds apart with a repair in between. libcufile logs local time, so a time zone
    behind UTC puts a run in the past without a change to any clock.
    """
    zone = {"TZ": f"LAB+{minutes_ago // 60}:{minutes_ago % 60:02}"}
    user = 0 if run.as_root else USER
    return subprocess.Popen(
        command,
        cwd=WORKING_FOLDER,
        env=ENVIRONMENT | zone | run.variables,
        user=user,
        group=user,
        extra_groups=[],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )

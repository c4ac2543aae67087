"""The machine's /proc. It is a plain folder, with links into a real one for what belongs to a process."""

from pathlib import Path

from cufilelab.files import device_number, remove, write, write_all
from cufilelab.state import Run, State
from cufilelab.sysfs import DRIVE, GPU, NETWORK_CARD

DEVICE_COUNT = 16
HOOK_PREFIXES = {"nvme": "nvme_v1", "rpcrdma": "rpcrdma"}
NFS_OPTIONS = "rw,vers=3,rsize=1048576,wsize=1048576,hard,proto=rdma,nconnect=8,port=20049,addr=192.0.2.10"


def create() -> None:
    """Makes the parts that no state changes."""
    write_all(
        "/proc", {"cmdline": "root=/dev/sda1 ro", "meminfo": "MemTotal: 263856128 kB\nHugePages_Total: 0"}
    )
    Path("/proc/self").mkdir()
    for name in ["fd", "exe", "maps", "status", "task"]:
        Path("/proc/self", name).symlink_to(f"/mock/proc/self/{name}")
    Path("/proc/mounts").symlink_to("self/mounts")
    # Each process adds its own /proc/PID: see mock/intercept.c.
    Path("/proc").chmod(0o777)


def lay_out(run: Run) -> None:
    """Makes the parts that depend on the state."""
    remove("/proc/driver", "/proc/fs")
    add_mounts(run)
    add_modules(run)
    if not run.has(State.NO_GPU):
        version = "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  595.45.04  Release Build"
        write("/proc/driver/nvidia/version", version)
    if run.has_module:
        add_nvidia_fs(run)


def add_mounts(run: Run) -> None:
    """The mount table in both of its forms, and the options that ext4 really has."""
    source, options = ("192.0.2.10:/export", NFS_OPTIONS) if run.has(State.NFS) else ("/dev/nvme0n1", "rw")
    if run.filesystem == "ext4":
        mode = "data=writeback" if run.has(State.EXT4_WRITEBACK) else "data=ordered"
        write("/proc/fs/ext4/nvme0n1/options", f"rw\ndelalloc\nbarrier\n{mode}")
        options = "rw" if run.has(State.EXT4_UNSTATED) else f"rw,{mode}"
    mounts = [
        (device_number("/"), "/", "xfs", "/dev/sda1", "rw"),
        (device_number("/data"), "/data", run.filesystem, source, options),
        (device_number("/scratch"), "/scratch", "tmpfs", "tmpfs", "rw"),
    ]
    detailed, brief = [], []
    for index, (number, point, kind, source, options) in enumerate(mounts):
        detailed.append(
            f"{20 + index} {20 if index else 1} {number} / {point} rw - {kind} {source} {options}"
        )
        brief.append(f"{source} {point} {kind} {options} 0 0")
    write_all("/proc/self", {"mountinfo": "\n".join(detailed), "mounts": "\n".join(brief)})


def add_modules(run: Run) -> None:
    """The loaded modules, and the symbols by which nvidia-fs finds a storage driver's hooks."""
    driver = run.storage_driver
    loaded = [driver, *(["nfs", "sunrpc"] if run.has(State.NFS) else ["nvme_core"])]
    loaded += ["nvme_tcp"] if run.has(State.NVME_TCP) else []
    loaded += [] if run.has(State.NO_GPU) else ["nvidia", "nvidia_uvm"]
    loaded += ["nvidia_fs"] if run.has_module else []
    write("/proc/modules", "\n".join(f"{name} 65536 0 - Live {0:#018x}" for name in loaded))
    symbols = [f"{0:016x} T _stext"]
    if not run.has(State.NO_HOOKS):
        for verb in ["register", "unregister"]:
            symbols.append(f"{0:016x} T {HOOK_PREFIXES[driver]}_{verb}_nvfs_dma_ops\t[{driver}]")
    write("/proc/kallsyms", "\n".join(symbols))


def add_nvidia_fs(run: Run) -> None:
    """The module's files. `stats` only has to exist: the mock renders it when it is opened."""
    distances = ["gpu\t\tpeer\t\tpeerrank\tp2pdist\tlink\tgen\tnuma\tnp2p\tclass"]
    for peer, lanes, kind in [(DRIVE, 4, "nvme"), (NETWORK_CARD, 16, "network")]:
        # libcufile's parser needs the space after each address.
        distances.append(
            f"{GPU.name} \t{peer.name} \t0x00030070\t0x0003\t{lanes:#04x}\t0x04\t0x00\t0\t{kind}"
        )
    # The module lists WEKA whether or not it is there, because WEKA needs no hooks.
    always = "wekafsio: 1"
    files = {"version": "version: 2.28", "devcount": DEVICE_COUNT, "modules": always}
    write_all("/proc/driver/nvidia-fs", files | {"peer_distance": "\n".join(distances)})
    write_all("/proc/driver/nvidia-fs", dict.fromkeys(["stats", "bridges", "peer_affinity"], ""))
    hooked = "" if run.has(State.NO_HOOKS) else f"{run.storage_driver}: (null)\n"
    write("/mock/modules-while-open", hooked + always)

"""Builds what the guest boots from: a root disk, which is cached, and an initramfs, which is not."""

import lzma
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from kernellab import SOURCES, WORK
from kernellab.packages import cached_tree, tool, tools
from labkit import LabError, run

#: Meta-packages, because the name of the image itself changes with every security update.
KERNELS = {"6.12": "linux-image-6.12-amd64", "6.1": "linux-image-amd64"}
PACKAGES = (
    *("base-files", "netbase", "dash", "coreutils", "util-linux", "mount", "hostname", "procps"),
    *("sed", "grep", "mawk", "tar", "gzip", "findutils", "kmod", "udev", "pciutils"),
    *("iproute2", "iputils-ping", "ethtool", "ibverbs-utils", "ibverbs-providers", "infiniband-diags"),
    *("nvme-cli", "lvm2", "e2fsprogs", "xfsprogs", "nfs-common", "nfs-kernel-server", "rpcbind"),
    # nfsiostat and mountstats are Python scripts.
    *("python3-minimal", "libpython3-stdlib"),
    *KERNELS.values(),
)
#: What the initramfs needs to mount the root disk and to hear from the host.
EARLY_MODULES = ("virtio_pci", "virtio_blk", "virtio_console", "crc32c_generic", "ext4")


@dataclass(frozen=True)
class Image:
    """The files that QEMU boots."""

    release: str
    kernel: Path
    initramfs: Path
    disk: Path


def build(series: str, binary: Path) -> Image:
    """The image for a kernel series, holding the lab's scripts, that gdsdoctor and its collector."""
    tree = cached_tree("guest", PACKAGES)
    kernels = sorted(tree.glob(f"boot/vmlinuz-{series}.*"))
    if not kernels:
        raise LabError(f"{KERNELS[series]} did not bring Linux {series}; the lab needs Debian 12's sources")
    release = kernels[-1].name.removeprefix("vmlinuz-")
    disk = root_disk(tree)
    return Image(release, kernels[-1], initramfs(tree, release, binary), disk)


def root_disk(tree: Path) -> Path:
    """The tree as an ext4 image. What install scripts would add, guest/boot.sh adds at each boot."""
    disk = tree.with_suffix(".img")
    if not disk.exists():
        print("Making the guest's disk", file=sys.stderr)
        for modules in (tree / "lib/modules").iterdir():
            run([*tool("bin/kmod", "depmod"), "-b", tree, modules.name])
        unfinished = WORK / "unfinished.img"
        unfinished.unlink(missing_ok=True)
        mke2fs = ["env", f"MKE2FS_CONFIG={tools()}/etc/mke2fs.conf", *tool("sbin/mke2fs")]
        run([*mke2fs, "-q", "-t", "ext4", "-d", tree, unfinished, "3G"])
        unfinished.rename(disk)
    return disk


def early_modules(tree: Path, release: str) -> list[Path]:
    """The files of `EARLY_MODULES` and their dependencies, in the order in which they must load."""
    modprobe = [*tool("bin/kmod", "modprobe"), "-C", "/dev/null", "-d", str(tree), "-S", release]
    lines = run([*modprobe, "--show-depends", "--all", *EARLY_MODULES]).splitlines()
    files = [line.removeprefix("insmod ").strip() for line in lines if line.startswith("insmod ")]
    return [Path(file) for file in dict.fromkeys(files)]


def initramfs(tree: Path, release: str, binary: Path) -> Path:
    """Packs busybox, the early modules and the scripts, which travel here so that the disk stays cached."""
    folder = WORK / "initramfs"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(SOURCES / "guest", folder / "lab")
    (folder / "lab/collect.sh").write_text(run([binary, "collect", "--print-script"]))
    shutil.copy(binary, folder / "lab/gdsdoctor")
    (folder / "lab/init").rename(folder / "init")
    shutil.copy(tools() / "bin/busybox", folder)
    (folder / "modules").mkdir()
    for order, module in enumerate(early_modules(tree, release)):
        content = module.read_bytes()
        unpacked = lzma.decompress(content) if module.suffix == ".xz" else content
        (folder / f"modules/{order:02}.ko").write_bytes(unpacked)
    archive = WORK / "initramfs.cpio"
    run(["sh", "-c", 'find . | ./busybox cpio -o -H newc -R 0:0 >"$1"', "sh", archive], cwd=folder)
    return archive

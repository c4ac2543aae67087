"""The emulated hardware, as arguments for QEMU."""

from dataclasses import dataclass

from kernellab import WORK
from kernellab.image import Image
from kernellab.packages import LIBRARIES, tool, tools

#: The smallest drive on which mkfs.xfs will make a file system is 300 MB.
DRIVE_BYTES = 320 << 20
#: Page-table isolation and a random layout both make QEMU translate the same code again and again.
#: Without them, starting a process is several times faster, and the collector is little else.
PARAMETERS = "console=ttyS0 root=/dev/vda panic=-1 quiet mitigations=off norandmaps"


@dataclass(frozen=True)
class Machine:
    """What differs between boots."""

    kernel: str = "6.12"
    #: Whether the machine has an IOMMU. `parameters` says whether the kernel is asked to use one.
    iommu: bool = False
    parameters: str = ""
    #: Serial numbers of NVMe drives. The one named `metadata` has 8 bytes of protection data for each block.
    drives: tuple[str, ...] = ()


def drive_arguments(serial: str, index: int) -> list[str]:
    """An empty NVMe drive behind a PCIe switch of its own, whose downstream port has the id `SERIAL-port`.

    With a switch each, an error injected above one drive is on no other drive's path.
    """
    file = WORK / f"drive-{index}.img"
    file.unlink(missing_ok=True)
    with file.open("wb") as content:
        content.truncate(DRIVE_BYTES)
    metadata = ",ms=8,pi=1" if serial == "metadata" else ""
    return [
        *("-device", f"pcie-root-port,id=root{index},chassis={index + 1}"),
        *("-device", f"x3130-upstream,id=up{index},bus=root{index}"),
        *("-device", f"xio3130-downstream,id={serial}-port,bus=up{index},chassis={index + 101}"),
        *("-device", f"nvme,id=nvme{index},bus={serial}-port,serial={serial}"),
        *("-drive", f"file={file},format=raw,if=none,id=drive{index},cache=unsafe"),
        *("-device", f"nvme-ns,bus=nvme{index},drive=drive{index}{metadata}"),
    ]


def qemu_command(machine: Machine, image: Image, steps: int, monitor: int) -> list[str]:
    """The command that boots a machine. `steps` and `monitor` are descriptors of connected sockets."""
    share = tools() / "usr/share"
    drives = [word for index, name in enumerate(machine.drives) for word in drive_arguments(name, index)]
    return [
        *("env", f"QEMU_MODULE_DIR={tools() / LIBRARIES}/qemu", f"TMPDIR={WORK}"),
        *tool("usr/bin/qemu-system-x86_64"),
        *("-L", f"{share}/qemu", "-L", f"{share}/seabios"),
        *("-machine", "q35", "-accel", "tcg", "-cpu", "Nehalem", "-smp", "1", "-m", "2048"),
        *("-nodefaults", "-no-user-config", "-no-reboot", "-display", "none", "-nic", "none"),
        # With ACPI hotplug the firmware keeps AER for itself, and the kernel logs no PCIe error.
        *("-global", "ICH9-LPC.acpi-pci-hotplug-with-bridge-support=off"),
        # QEMU wants the IOMMU before every device that it serves.
        *(("-device", "intel-iommu,intremap=on") if machine.iommu else ()),
        *("-kernel", str(image.kernel), "-initrd", str(image.initramfs)),
        *("-append", f"{PARAMETERS} {machine.parameters}".strip()),
        *("-drive", f"file={image.disk},format=raw,if=virtio,snapshot=on"),
        *("-serial", "stdio"),
        *("-chardev", f"socket,id=monitor,fd={monitor}", "-mon", "chardev=monitor,mode=control"),
        *("-chardev", f"socket,id=steps,fd={steps}"),
        *("-device", "virtio-serial-pci", "-device", "virtserialport,chardev=steps"),
        *drives,
    ]

"""The machine's /sys and udev database: a GPU, an NVMe drive and a network card under one PCIe switch."""

from pathlib import Path

from cufilelab.files import device_number, link, remove, write, write_all
from cufilelab.state import Run, State

ROOT_PORT = Path("/sys/devices/pci0000:00/0000:00:01.0")
SWITCH = ROOT_PORT / "0000:01:00.0"
#: Its bus is also in mock/cuda_device.c.
GPU = SWITCH / "0000:02:00.0/0000:03:00.0"
DRIVE = SWITCH / "0000:02:01.0/0000:04:00.0"
#: libcufile wants a network peer in the table of distances, even for local storage.
NETWORK_CARD = SWITCH / "0000:02:02.0/0000:05:00.0"

BRIDGE_CLASS = 0x060400
#: The start and size of each of the GPU's memory windows. The second is BAR1.
GPU_WINDOWS = {0: (0xA0000000, 16 << 20), 1: (0x2000000000, 128 << 30), 3: (0x4000000000, 32 << 20)}


def lay_out(run: Run) -> None:
    """Replaces /sys and /run/udev with those of a state."""
    remove("/sys", "/run/udev")
    add_processor()
    for bridge in [ROOT_PORT, SWITCH, GPU.parent, DRIVE.parent, NETWORK_CARD.parent]:
        add_pci_device(bridge, BRIDGE_CLASS, 0x1000, 0xC010)
    add_pci_device(DRIVE, 0x010802, 0x144D, 0xA80A, lanes=4)
    add_network_card()
    if not run.has(State.NO_GPU):
        add_gpu()
    if not run.has(State.NFS):
        add_namespace(run)
    write("/sys/devices/virtual/dmi/id/product_name", "Mock Server")
    link("/sys/class/dmi/id", "/sys/devices/virtual/dmi/id")
    for folder in ["/sys/class/iommu", "/sys/kernel/iommu_groups"]:
        Path(folder).mkdir(parents=True)
    if run.has_module:
        write("/sys/module/nvidia_fs/parameters/rw_stats_enabled", int(run.has(State.COUNTING)))


def add_processor() -> None:
    """One NUMA node with one processor."""
    node, processor = Path("/sys/devices/system/node/node0"), Path("/sys/devices/system/cpu/cpu0")
    write(processor / "topology/physical_package_id", 0)
    write_all(node, {"cpulist": 0, "cpumap": 1, "distance": 10})
    link(node / "cpu0", processor)
    link("/sys/bus/node/devices/node0", node)


def add_pci_device(path: Path, kind: int, vendor: int, device: int, lanes: int = 16) -> None:
    """A PCI function, with a PCIe 4.0 link at its full width."""
    event = f"PCI_CLASS={kind:X}\nPCI_ID={vendor:04X}:{device:04X}\nPCI_SLOT_NAME={path.name}"
    write_all(path, {"class": f"{kind:#08x}", "vendor": f"{vendor:#06x}", "device": f"{device:#06x}"})
    write_all(path, {"uevent": event, "numa_node": 0, "local_cpulist": 0})
    for limit in ["current", "max"]:
        write_all(path, {f"{limit}_link_speed": "16.0 GT/s PCIe", f"{limit}_link_width": lanes})
    link(path / "subsystem", "/sys/bus/pci")
    link(f"/sys/bus/pci/devices/{path.name}", path)


def add_network_card() -> None:
    """The network card, with its Ethernet interface and its RDMA device."""
    add_pci_device(NETWORK_CARD, 0x020000, 0x15B3, 0x101D)
    for kind, name, event in [
        ("net", "eth0", "INTERFACE=eth0\nIFINDEX=2"),
        ("infiniband", "mlx5_0", "NAME=mlx5_0"),
    ]:
        interface = NETWORK_CARD / kind / name
        write(interface / "uevent", event)
        link(interface / "device", NETWORK_CARD)
        link(interface / "subsystem", f"/sys/class/{kind}")
        link(f"/sys/class/{kind}/{name}", interface)


def add_gpu() -> None:
    """The GPU. libcufile takes the size of a window from the length of its file, which is sparse here."""
    add_pci_device(GPU, 0x030200, 0x10DE, 0x20B5)
    rows = [f"{0:#018x} {0:#018x} {0:#018x}"] * 13
    for index, (start, size) in GPU_WINDOWS.items():
        rows[index] = f"{start:#018x} {start + size - 1:#018x} {0x14220C:#018x}"
        with (GPU / f"resource{index}").open("wb") as window:
            window.truncate(size)
    write(GPU / "resource", "\n".join(rows))


def add_namespace(run: Run) -> None:
    """nvme0n1, which holds /data, with its controller and its record in udev's database."""
    is_remote, has_metadata = run.has(State.NVME_TCP), run.has(State.INTEGRITY)
    parent = Path("/sys/devices/virtual/nvme-fabrics/ctl") if is_remote else DRIVE
    controller = parent / ("nvme0" if is_remote else "nvme/nvme0")
    address = "traddr=192.0.2.20,trsvcid=4420" if is_remote else DRIVE.name
    write_all(controller, {"transport": "tcp" if is_remote else "pcie", "address": address, "state": "live"})
    write_all(controller, {"model": "Mock NVMe", "numa_node": 0, "uevent": "DEVNAME=nvme0"})
    link(controller / "device", parent)
    link(controller / "subsystem", "/sys/class/nvme")
    link("/sys/class/nvme/nvme0", controller)

    disk, number = controller / "nvme0n1", device_number("/data")
    major, minor = number.split(":")
    write(disk / "uevent", f"MAJOR={major}\nMINOR={minor}\nDEVNAME=nvme0n1\nDEVTYPE=disk")
    write_all(disk, {"dev": number, "wwid": "eui.0000000000000001", "metadata_bytes": 8 * has_metadata})
    write_all(
        disk, {"queue/logical_block_size": 512, "integrity/device_is_integrity_capable": int(has_metadata)}
    )
    link(disk / "device", controller)
    link(disk / "subsystem", "/sys/class/block")
    for name in ["/sys/class/block/nvme0n1", "/sys/block/nvme0n1", f"/sys/dev/block/{number}"]:
        link(name, disk)
    if not run.has(State.NO_UDEV):
        write(f"/run/udev/data/b{number}", f"E:ID_FS_USAGE=filesystem\nE:ID_FS_TYPE={run.filesystem}")

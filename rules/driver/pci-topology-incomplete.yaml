id: pci-topology-incomplete
title: cuFile cannot find its devices in sysfs
severity: error
depth: 5
explains: [file-registration-failed, file-fell-back]
messages:
  abort: { from: console, text: ["Assertion failure, file index :cufio-udev", "Assertion failure, file index :cufio-topo"] }
  empty: { from: cufile, text: [no device entries present in platform topology, cannot open path /sys/bus/pci/devices] }
  device: { from: cufile, text: [pci device not present in topology device attribute table], regex: 'table(?:: (?P<address>[\da-f:.]+))?' }
cases:
  - when: [log.abort]
    message: libcufile aborts while it scans the PCI devices.
  - when: [log.empty]
    message: The GPU has no PCI entry in sysfs, so cuFile cannot work out a path to it.
  - when: [log.device, not shown(scope.gdscheck.any_route), not (paths | map(attribute='submitted') | map('shown') | select | list)]
    confidence: medium
  - when: [log.device]
    severity: warning
    confidence: medium
message: cuFile cannot place PCI device {{ log.device[0].address }} in its topology, so it cannot pair that device with a GPU.
why: >-
  cuFile reads the PCI tree from sysfs. WSL, sandboxes, some virtual machines and emulated devices
  do not show it a real one.
who: Node admin
fix: >-
  Run on Linux with the GPU and the storage device passed through as real PCI devices. Where that
  cannot be, avoid cuFile, with `KVIKIO_COMPAT_MODE=ON` for KvikIO.
check: "`ls /sys/bus/pci/devices` lists the GPU and the storage device, and `gdscheck -p` completes."
tests:
  - name: the abort
    input: "Assertion failure, file index :cufio-udev  line :134\n"
    expect: error
  - name: one device is missing on a host with routes
    input: |
      NVMe : Supported
      03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio-topo-nvfs:78 pci device not present in topology device attribute table: 0000:c1:00.0
    expect: warning
  - name: a host with no InfiniBand
    input: "03-02-2026 09:00:00:5 [pid=71 tid=71] INFO  cufio-udev:515 no devices found by udev enumeration for pci class: infiniband\n"
    expect: quiet

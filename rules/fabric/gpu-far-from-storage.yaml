id: gpu-far-from-storage
title: A GPU is far from every storage device
severity: warning
host_wide: true
cases:
  - when: ["scope.stack.pcie.distances | selectattr('distance', 'eq', 'other-socket') | list"]
    message: >-
      Every storage NIC or drive is on another NUMA node than
      {{ scope.stack.pcie.distances | selectattr('distance', 'eq', 'other-socket') | map(attribute='gpu') | list | listed }}.
  - when: ["scope.stack.pcie.distances | selectattr('distance', 'eq', 'socket') | list"]
    severity: info
    message: >-
      No storage NIC or drive shares a PCIe switch with
      {{ scope.stack.pcie.distances | selectattr('distance', 'eq', 'socket') | map(attribute='gpu') | list | listed }},
      so that traffic passes through the CPU's root complex.
why: GDS is fastest within one PCIe switch, and slowest across the link between two sockets.
who: Application owner
fix: Do the I/O on GPUs near a storage device, or give each socket a storage NIC and let the mount use both.
check: "`nvidia-smi topo -m` shows something nearer than SYS between each GPU in use and a storage NIC."
tests:
  - name: the only NIC is on the other socket
    input: |2
            GPU0 GPU1 NIC0 CPU Affinity
      GPU0  X    SYS  PIX  0-15
      GPU1  SYS  X    SYS  16-31
    expect: warning
    says: GPU1
  - name: each has a near one
    input: |2
            GPU0 GPU1 NIC0 NIC1 CPU Affinity
      GPU0  X    SYS  PIX  SYS  0-15
      GPU1  SYS  X    SYS  PXB  16-31
    expect: quiet

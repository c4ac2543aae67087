id: pcie-aer-errors
title: PCIe errors on the data path
severity: warning
hop: NIC
depth: 7
host_wide: true
explains: [direct-io-failed]
messages:
  fatal: { from: kernel, text: ["PCIe Bus Error"], regex: '(?P<driver>\S+) [0-9a-f]{4,}:(?P<slot>[0-9a-f]{2}:[0-9a-f]{2})\..*severity=Uncorrect\w+ \(Fatal', stage: uptime }
  any: { from: kernel, text: ["PCIe Bus Error"], regex: '(?P<driver>\S+) [0-9a-f]{4,}:(?P<slot>[0-9a-f]{2}:[0-9a-f]{2})\..*severity=(?P<severity>\w+)', stage: uptime }
applies:
  - shown(log.any) is not none
cases:
  - when:
      - any: ["log.fatal | selectattr('driver', 'in', ['nvidia', 'mlx5_core', 'nvme']) | list", "log.fatal | selectattr('slot', 'in', scope.stack.pcie.slots) | list"]
    severity: error
    message: >-
      A fatal PCIe error was reported at
      {% for error in log.fatal if error.driver in ['nvidia', 'mlx5_core', 'nvme'] or error.slot in scope.stack.pcie.slots %}{{ ', ' if not loop.first else '' }}{{ error.slot }} ({{ error.driver }}){% endfor %}.
  - when:
      - any: ["log.any | selectattr('driver', 'in', ['nvidia', 'mlx5_core', 'nvme']) | list", "log.any | selectattr('slot', 'in', scope.stack.pcie.slots) | list"]
    message: >-
      The kernel logged
      {% for error in log.any if error.driver in ['nvidia', 'mlx5_core', 'nvme'] or error.slot in scope.stack.pcie.slots %}{{ ', and ' if not loop.first else '' }}{{ error.count | counted(error.severity | lower ~ ' PCIe error') }} at {{ error.slot }} ({{ error.driver }}){% endfor %}.
  - when: [not scope.stack.pcie.slots, "log.any | selectattr('driver', 'eq', 'pcieport') | list"]
    severity: info
    confidence: low
    message: A PCIe port logged errors. `lspci -vvv` would show whether a GPU or a storage device is below it.
why: A corrected error costs a retry and points to a poor connection. An uncorrected one loses the transfer, and a fatal one the link.
who: Node admin
fix: If they recur, reseat the card, its riser and its cables, and update the firmware.
caution: That needs the node shut down.
check: The kernel logs no new `PCIe Bus Error` during a test.
tests:
  - name: corrected, on a NIC
    input: "[ 90.1] mlx5_core 0000:41:00.0: PCIe Bus Error: severity=Corrected, type=Physical Layer, (Receiver ID)\n"
    expect: warning
    says: logged 1 corrected PCIe error at 41:00
  - name: fatal, on a drive
    input: "[ 90.1] nvme 0000:41:00.0: PCIe Bus Error: severity=Uncorrectable (Fatal), type=Transaction Layer\n"
    expect: error
  - name: on a wireless card
    input: "[ 90.1] iwlwifi 0000:03:00.0: PCIe Bus Error: severity=Corrected, type=Physical Layer\n"
    expect: quiet

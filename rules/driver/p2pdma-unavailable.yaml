id: p2pdma-unavailable
title: P2PDMA is wanted and not available
severity: error
depth: 5
explains: [nvidia-fs-not-loaded, nvme-hooks-missing, direct-io-failed]
for_each: { path: paths }
messages:
  failed: { from: cufile, text: [Failed to get cuda p2p device address, gpu attribute pci_p2pdma not supported], verbose: true }
  per_file: { from: cufile, text: ["gpu attribute pci_p2pdma support: False"], stage: file, verbose: true }
  capable: { from: cufile, text: [checkIfAllGPUsSupportP2PDMA], verbose: true }
  unwanted: { from: cufile, text: ["Config doesn't support PCIP2PDMA", PCIP2PDMA is not enabled in the configuration], verbose: true }
applies:
  - shown(path.storage) in [none, 'nvme', 'nvmeof']
  - path.interest != 'other'
  - not path.bypasses_module
  - not shown(scope.config.forced)
  - shown(scope.config.p2pdma_wanted) or shown(scope.config.p2pdma_wanted) is none and not shown(log.unwanted) and (shown(log.failed) or shown(log.per_file) and shown(log.capable))
cases:
  - when: [shown(path.routes) or shown(path.submitted)]
    severity: warning
  - when:
      - any: [not path.routes, log.failed, log.per_file]
message: >-
  P2PDMA is turned on, but cuFile does not offer it
  {{- ', so nvidia-fs carries the I/O' if shown(path.routes) or shown(path.submitted) else '' }}.
  {% if shown(scope.config.nvme_p2pdma) == false %}`block.nvme.use_pci_p2pdma` is false: from release 1.16 both keys are needed.
  {% elif shown(scope.driver.p2pdma_kernel) == false %}The kernel was built without PCI peer-to-peer DMA.
  {% elif shown(scope.driver.p2pdma_registry) == false %}The GPU driver lacks the registry keys for it.
  {% elif shown(log.failed) %}CUDA gives no peer address for GPU memory.{% endif %}
why: >-
  The setting alone does not enable it. On x86 it also needs kernel 6.2 or RHEL 9.4, an Ampere or
  newer GPU, a static BAR1 and NVMe multipath off. KASLR and RHEL 9.5 have known issues with it.
who: Node admin
fix: >-
  Set `properties.use_pci_p2pdma` and `block.{{ 'nvmeof' if shown(path.storage) == 'nvmeof' else 'nvme' }}.use_pci_p2pdma`
  to true, with `block` at the top level of cufile.json. md RAID has its own key, `block.raid.use_pci_p2pdma`,
  and needs Grace or Linux 7.1. On x86, put these lines in /etc/modprobe.d, leaving out `ForceP2P=0` from
  Hopper on, then rebuild the initramfs and reboot.
run: |
  options nvidia NVreg_RegistryDwords="RMForceStaticBar1=1;RmForceDisableIomapWC=1;ForceP2P=0"
  options nvme_core multipath=N
caution: Turning multipath off can rename NVMe devices, and removes their failover. Deleting the lines and rebooting undoes it.
check: "gdscheck's NVMe row lists `p2pdma`, or `NVMe P2PDMA` reads `Supported`."
tests:
  - name: wanted, with no other route
    input: |
      NVMe : compat
      properties.use_pci_p2pdma : true
      block.nvme.use_pci_p2pdma : false
    expect: error
    says: both keys
  - name: nvidia-fs serves the target
    input: |
      NVMe : nvfs, compat
      properties.use_pci_p2pdma : true
    expect: warning
  - name: error 801 is logged when P2PDMA is simply off
    input: |
      03-02-2026 09:00:00:5 [pid=71 tid=71] DEBUG  cufio-cuda:650 Config doesn't support PCIP2PDMA
      03-02-2026 09:00:00:5 [pid=71 tid=71] DEBUG  cufio-drv:138 gpu attribute pci_p2pdma not supported errornum: 801
    expect: quiet

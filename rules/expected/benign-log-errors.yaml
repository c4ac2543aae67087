id: benign-log-errors
title: Log errors that do not matter here
severity: expected
for_each: { line: "(shown(log.cufile) or []) + (shown(log.optional) or []) + (shown(log.verbs) or []) + (shown(log.rdma) or []) + (shown(log.kernel) or [])" }
messages:
  cufile:
    from: cufile
    text: [No matching pair for network device, invalid log level specified, "pci_p2pdma not supported errornum"]
  optional: { from: cufile, text: ["unable to load,"], regex: 'load, *lib(?:urcu|nvidia-ml|numa|uring|nvToolsExt)' }
  verbs: { from: cufile, text: [unable to load], regex: 'load,? *lib(?:cufile_rdma|ibverbs|rdmacm|mlx5)' }
  rdma: { from: cufile, text: [nvidia_peermem.ko is not loaded, No valid ip addresses specified] }
  kernel: { from: kernel, driver: nvidia, text: [error retrieving numa node for device, no symbol version for nvidia_p2p, detected max hole region count], stage: uptime }
  follow_on: { from: cufile, text: [cuFile initialization failed, object for device pointer is not registered, "cuFileHandleRegister error", "cuFileBufDeregister error", map failed] }
when:
  - line.text not in ['unable to load', 'nvidia_peermem.ko is not loaded', 'No valid ip addresses specified'] or 'weka' not in scope.storages and 'gpfs' not in scope.storages
  - "'p2pdma' not in line.text or shown(scope.config.p2pdma_wanted) != true and scope.verdict != 'blocked'"
subject: "{{ line.text }}"
message: >-
  {{ {
  'unable to load,': 'cuFile looks for optional libraries, such as liburcu, and works without them.',
  'unable to load': 'The RDMA libraries are needed only for WEKA and Storage Scale, and the bundle shows neither.',
  'No matching pair for network device': 'cuFile found no NIC next to a GPU. That only affects which NIC it would choose.',
  'invalid log level specified': 'The log level has to be in upper case. cuFile carries on at ERROR.',
  'pci_p2pdma not supported errornum': 'Error 801 is logged wherever P2PDMA is simply turned off.',
  'nvidia_peermem.ko is not loaded': 'nvidia_peermem is needed only for WEKA and Storage Scale, and the bundle shows neither.',
  'No valid ip addresses specified': 'RDMA addresses are needed only for WEKA and Storage Scale, and the bundle shows neither.',
  'error retrieving numa node for device': 'The device reports no NUMA node, as is usual on one socket or in a virtual machine.',
  'no symbol version for nvidia_p2p': 'A module that was built by hand logs this, and loads all the same.',
  'detected max hole region count': 'nvidia-fs read a very sparse file.',
  }[line.text] }}
why: These lines appear on systems where GDS is proven to work.
tests:
  - name: an optional library
    input: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  0:140 unable to load,  liburcu-bp.so.6\n"
    expect: expected
  - name: peermem does matter for WEKA
    input: |
      fs1 on /weka type wekafs (rw,writecache)
      03-02-2026 09:00:00:5 [pid=71 tid=71] NOTICE  cufio-rdma:175 nvidia_peermem.ko is not loaded. Disabling UserSpace RDMA access.
    expect: quiet
  - name: the GPU driver's library is not optional
    input: "03-02-2026 09:00:00:5 [pid=71 tid=71] WARN  0:140 unable to load,  libcuda.so.1\n"
    expect: quiet
  - name: an RDMA library on a host with no use for it
    input: "03-02-2026 09:00:00:5 [pid=71 tid=71] WARN  0:140 unable to load,  librdmacm.so.1\n"
    expect: expected
    says: only for WEKA

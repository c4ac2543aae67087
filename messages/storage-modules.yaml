emitter: kmod and the module loader, storage drivers
read: >-
  kmod-project/kmod after 34, tools/modprobe.c and insmod.c; systemd/systemd, src/shared/module-util.c;
  torvalds/linux, kernel/module/main.c (most of a 6.1 version) and version.c
from: console
# Each driver has one entry for what the tools print and one for what the kernel logs. `when` holds them back once the
# driver is shown at work. Failures to link to the RDMA core are left out, for the rule rdma-module-mismatch.
messages:
  - text: [could not insert, Failed to insert, not found in directory]
    driver: rdma
    regex: '(?:insert (?:module )?(?:\S*/|\W)?|Module )(?P<module>rpcrdma|xprtrdma)(?:\.ko[.\w]*)?\W+(?P<reason>not found|(?:[A-EGHJ-LN-TV-Z]|Input|Invalid module)[\w /]+)'
    when: &rpcrdma
      - >-
        not paths | map(attribute='mount.transport') | map('shown') | select('eq', 'rdma') | list
        or paths | map(attribute='mount.is_intent') | map('shown') | select | list
    class: failure
    rule: storage-module-not-loaded
    means: "The {module} module could not be loaded: {reason}. NFS cannot be mounted over RDMA without it."
    example: "modprobe: ERROR: could not insert 'rpcrdma': Key was rejected by service"
  - text: [": Unknown symbol ", ": disagrees about version of symbol ", ": version magic ", ": exports duplicate symbol ", this_module section size]
    from: kernel
    driver: rpcrdma
    regex: '\b(?P<module>rpcrdma): (?:version magic|exports dup|\.gnu|.*\bsymbol _*(?:[^_bimr]|b[^a]|i[^b]|m[^l]|r[^d]))'
    when: *rpcrdma
    class: failure
    rule: storage-module-not-loaded
    means: The kernel refused {module}, which was built for another kernel or for other versions of the modules that it uses. NFS cannot be mounted over RDMA without it.
    example: "[ 21.0] rpcrdma: disagrees about version of symbol module_layout"

  - text: [could not insert, Failed to insert, not found in directory]
    driver: nvme
    regex: '(?:insert (?:module )?(?:\S*/|\W)?|Module )(?P<module>nvme[-_](?:rdma|fabrics))(?:\.ko[.\w]*)?\W+(?P<reason>not found|(?:[A-EGHJ-LN-TV-Z]|Input|Invalid module)[\w /]+)'
    when: &nvme_rdma
      - >-
        not paths | map(attribute='stack.nvme_transport') | map('shown') | select('eq', 'rdma') | list
    class: failure
    rule: storage-module-not-loaded
    means: "The {module} module could not be loaded: {reason}. NVMe over RDMA cannot connect without it."
    example: "modprobe: ERROR: could not insert 'nvme_rdma': Key was rejected by service"
  - text: [": Unknown symbol ", ": disagrees about version of symbol ", ": version magic ", ": exports duplicate symbol ", this_module section size]
    from: kernel
    driver: nvme
    regex: '\b(?P<module>nvme_rdma|nvme_fabrics): (?:version magic|exports dup|\.gnu|.*\bsymbol _*(?:[^_bimr]|b[^a]|i[^b]|m[^l]|r[^d]))'
    when: *nvme_rdma
    class: failure
    rule: storage-module-not-loaded
    means: The kernel refused {module}, which was built for another kernel or for other versions of the modules that it uses. NVMe over RDMA cannot connect without it.
    example: "[ 21.0] nvme_rdma: disagrees about version of symbol module_layout"

  - text: [could not insert, Failed to insert, not found in directory]
    driver: nvme
    regex: '(?:insert (?:module )?(?:\S*/|\W)?|Module )(?P<module>nvme(?:[-_]core)?)(?:\.ko[.\w]*)?\W+(?P<reason>not found|(?:[A-EG-LN-Z])[\w /]+)'
    when: &nvme
      - >-
        not paths | map(attribute='mount.storage') | map('shown') | select('eq', 'nvme') | list
    class: failure
    rule: storage-module-not-loaded
    means: "The {module} module could not be loaded: {reason}. The patched nvme and nvme_core have to come from one build, in the initramfs too."
    example: "modprobe: ERROR: could not insert 'nvme': Key was rejected by service"
  - text: [": Unknown symbol ", ": disagrees about version of symbol ", ": version magic ", ": exports duplicate symbol ", this_module section size]
    from: kernel
    driver: nvme
    regex: '\b(?P<module>nvme|nvme_core): (?:version magic|exports dup|\.gnu|.*\bsymbol _*(?:[^_bimr]|b[^a]|i[^b]|m[^l]|r[^d]))'
    when: *nvme
    class: failure
    rule: storage-module-not-loaded
    means: The kernel refused {module}, which was built for another kernel or for other versions of the modules that it uses. The patched nvme and nvme_core have to come from one build, in the initramfs too.
    example: "[ 21.0] nvme: disagrees about version of symbol module_layout"

  - text: [could not insert, Failed to insert, not found in directory]
    regex: '(?:insert (?:module )?(?:\S*/|\W)?|Module )(?P<module>libcfs|lnet|obdclass|ptlrpc|lustre|ko2iblnd)(?:\.ko[.\w]*)?\W+(?P<reason>not found|(?:[A-EG-LN-Z])[\w /]+)'
    when: &lnet
      - >-
        not paths | map(attribute='stack.lustre.loaded') | map('shown') | select | list
        and false not in paths | map(attribute='stack.lustre.mounted_by_tcp') | map('shown') | list
        or paths | map(attribute='mount_failure') | map('shown') | select | list
    class: failure
    rule: storage-module-not-loaded
    means: "The {module} module could not be loaded: {reason}. The Lustre client needs it."
    example: "modprobe: ERROR: could not insert 'lnet': Key was rejected by service"
  - text: [": Unknown symbol ", ": disagrees about version of symbol ", ": version magic ", ": exports duplicate symbol ", this_module section size]
    from: kernel
    regex: '\b(?P<module>libcfs|lnet|obdclass|ptlrpc|lustre|ko2iblnd): (?:version magic|exports dup|\.gnu|.*\bsymbol _*(?:[^_bimr]|b[^a]|i[^b]|m[^l]|r[^d]))'
    when: *lnet
    class: failure
    rule: storage-module-not-loaded
    means: The kernel refused {module}, which was built for another kernel or for other versions of the modules that it uses. The Lustre client needs it.
    example: "[ 21.0] lnet: disagrees about version of symbol module_layout"

  - text: [could not insert, Failed to insert, not found in directory]
    driver: beegfs
    regex: '(?:insert (?:module )?(?:\S*/|\W)?|Module )(?P<module>beegfs)(?:\.ko[.\w]*)?\W+(?P<reason>not found|(?:[A-EGHJ-LN-TV-Z]|Input|Invalid module)[\w /]+)'
    when: &beegfs
      - >-
        not paths | map(attribute='mount.storage') | map('shown') | select('eq', 'beegfs') | list
    class: failure
    rule: storage-module-not-loaded
    means: "The {module} module could not be loaded: {reason}. BeeGFS cannot be mounted without it."
    example: "modprobe: ERROR: could not insert 'beegfs': Key was rejected by service"
  - text: [": Unknown symbol ", ": disagrees about version of symbol ", ": version magic ", ": exports duplicate symbol ", this_module section size]
    from: kernel
    driver: beegfs
    regex: '\b(?P<module>beegfs): (?:version magic|exports dup|\.gnu|.*\bsymbol _*(?:[^_bimr]|b[^a]|i[^b]|m[^l]|r[^d]))'
    when: *beegfs
    class: failure
    rule: storage-module-not-loaded
    means: The kernel refused {module}, which was built for another kernel or for other versions of the modules that it uses. BeeGFS cannot be mounted without it.
    example: "[ 21.0] beegfs: disagrees about version of symbol module_layout"

  - text: [could not insert, Failed to insert, not found in directory]
    driver: nvidia
    regex: '(?:insert (?:module )?(?:\S*/|\W)?|Module )(?P<module>nvidia[-_]peermem)(?:\.ko[.\w]*)?\W+(?P<reason>not found|(?:[A-EGHJ-LN-TV-Z]|Input|Invalid module)[\w /]+)'
    when: &nvidia_peermem
      - >-
        not shown(scope.driver.peermem) and not shown(scope.gdscheck.peer_direct)
    class: failure
    rule: storage-module-not-loaded
    means: "The {module} module could not be loaded: {reason}. GDS needs it only for WEKA or Storage Scale, and only without dmabuf."
    example: "modprobe: ERROR: could not insert 'nvidia_peermem': Key was rejected by service"
  - text: [": Unknown symbol ", ": disagrees about version of symbol ", ": version magic ", ": exports duplicate symbol ", this_module section size]
    from: kernel
    driver: nvidia
    regex: '\b(?P<module>nvidia_peermem): (?:version magic|exports dup|\.gnu|.*\bsymbol _*(?:[^_bimr]|b[^a]|i[^b]|m[^l]|r[^d]))'
    when: *nvidia_peermem
    class: failure
    rule: storage-module-not-loaded
    means: The kernel refused {module}, which was built for another kernel or for other versions of the modules that it uses. GDS needs it only for WEKA or Storage Scale, and only without dmabuf.
    example: "[ 21.0] nvidia_peermem: disagrees about version of symbol module_layout"

  - text: [Failed to find module]
    regex: 'module .(?P<module>rpcrdma|xprtrdma|nvme[-_]rdma|lnet|lustre|ko2iblnd|beegfs|nvidia[-_]peermem)\W?$'
    when: [not shown(scope.gdscheck.any_route)]
    class: failure
    rule: storage-module-not-loaded
    means: "{module} is listed to load at boot, and was not installed for the kernel that booted."
    example: "systemd-modules-load[611]: Failed to find module 'nvme-rdma'"
  - text: [is blacklisted]
    from: kernel
    regex: 'Module (?P<module>rpcrdma|nvme_rdma|lnet|lustre|ko2iblnd|beegfs|nvidia_peermem) is'
    class: failure
    rule: storage-module-not-loaded
    means: The kernel refuses {module}, because `module_blacklist` on its command line names it.
    next: If the storage needs that module, find out why it was put there. Taking it off the command line needs a reboot.
    example: "[ 21.0] Module rpcrdma is blacklisted"

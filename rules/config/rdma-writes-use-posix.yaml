id: rdma-writes-use-posix
title: Writes go through the CPU
severity: warning
for_each: { path: paths }
applies:
  - path.storage in ['weka', 'gpfs']
when:
  - not path.direct_writes
message: Writes to {{ path.name }} use POSIX I/O, because direct writes to {{ path.storage | label }} are not turned on.
why: For WEKA and Storage Scale, only reads are direct by default.
who: Node admin
fix: >-
  If the storage's release supports direct writes, set
  `{{ 'fs.weka.rdma_write_support' if path.storage == 'weka' else 'fs.gpfs.gds_write_support' }}` and
  `properties.gds_rdma_write_support` to true in cufile.json.
check: "`gds_stats -p PID -l 3` shows `posix=0` for writes."
tests:
  - name: the default
    input: |
      fs1 on /weka type wekafs (rw,writecache)
      fs.weka.rdma_write_support: false
    expect: warning
  - name: the setting is beside the point for NFS
    input: |
      nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,port=20049,mountproto=tcp,addr=192.0.2.9)
      fs.weka.rdma_write_support: false
    expect: quiet

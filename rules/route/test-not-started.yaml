id: test-not-started
title: The test could not begin
severity: warning
for_each: { path: paths, attempt: path.stack.obstacles }
subject: "{{ attempt.path }}"
cases:
  - when: [attempt.obstacle == 'failed']
    effect: doubts
    message: Making a directory in {{ attempt.path }} failed with an error of the storage, so nothing was tested.
    fix: Get plain I/O to the mount working, by the kernel log from that time, and then collect again.
  - when: [attempt.obstacle == 'refused']
    severity: info
    message: The collector was not allowed to make a directory in {{ attempt.path }}, so nothing was tested.
  - when: [attempt.obstacle == 'missing']
    severity: info
    message: "{{ attempt.path }} does not exist, so nothing was tested there."
why: The collector's test writes a file in a new directory, and only that test can prove the path.
who: Node admin
fix: Give `--prove` a directory that the collector's user can write in. On NFS, root often cannot.
check: "`gdsdoctor collect --prove` exits with status 0."
tests:
  - name: a soft mount gave up
    input: |
      nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,addr=192.0.2.9)
      NFS : Supported
      $ mkdir /data/gdsdoctor-ash-01-a1b2c3d4
      mkdir: cannot create directory '/data/gdsdoctor-ash-01-a1b2c3d4': Input/output error
    expect: warning
    verdict: unknown
  - name: root is squashed
    input: |
      nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,addr=192.0.2.9)
      NFS : Supported
      $ mkdir /data/gdsdoctor-ash-01-a1b2c3d4
      mkdir: cannot create directory '/data/gdsdoctor-ash-01-a1b2c3d4': Permission denied
    expect: info
    verdict: ready
  - name: somebody's own mkdir
    input: |
      NFS : Supported
      $ mkdir /data/results
      mkdir: cannot create directory '/data/results': Permission denied
    expect: quiet

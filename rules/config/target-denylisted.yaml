id: target-denylisted
title: The target is on cuFile's denylist
severity: error
depth: 4
explains: [no-direct-route, nvme-hooks-missing, rpcrdma-hooks-missing]
for_each: { path: paths }
when:
  - path.denied_by
message: "`denylist.{{ path.denied_by.kind }}` in cufile.json lists {{ path.denied_by.name }}, which turns GDS off for {{ path.name }}."
why: cuFile treats a listed mount, device, driver or file system as unsupported, and does not log that the list is the reason.
who: Node admin
fix: Find out why it was listed. If that no longer holds, remove the entry and restart the application.
check: "`gdscheck -f` on a file there prints `GDS register success`, and cufile.log shows no fallback."
tests:
  - name: by mount point
    files:
      mounts.txt: "nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,port=20049,mountproto=tcp,addr=192.0.2.9)\n"
      cufile.json: '{"denylist": {"mounts": ["/data"]}}'
    expect: error
  - name: a longer name is another mount
    files:
      mounts.txt: "nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,port=20049,mountproto=tcp,addr=192.0.2.9)\n"
      cufile.json: '{"denylist": {"mounts": ["/data2"]}}'
    expect: quiet

id: ext4-data-ordered-missing
title: cuFile cannot see data=ordered on ext4
severity: error
hop: mount
depth: 3
explains: [file-fell-back, file-registration-failed]
for_each: { path: paths }
messages:
  option: { from: cufile, text: [mount option not found in mount table], regex: 'mount table data(?: device: (?P<device>\S+))?', stage: file }
  journal: { from: cufile, text: [EXT4 journal options not found], regex: 'not found(?:.*device: ?(?P<device>/dev/\S+))?', stage: file }
  mode: { from: cufile, text: [ext4 journal mode for device not supported], regex: 'not supported\W*(?P<mode>\w*)', stage: file }
applies:
  - shown(path.mount.fstype) in [none, '', 'ext4']
  - shown(path.storage) not in ['scsi', 'other', 'nfs', 'lustre']
cases:
  - when: ["shown(path.mount.journal) in ['journal', 'writeback']"]
    message: "{{ path.name }} is mounted with `data={{ path.mount.journal }}`, and cuFile accepts ext4 only with `data=ordered`."
  - when: ["shown(path.mount.journal_in_effect) in ['journal', 'writeback']"]
    message: >-
      {{ path.name }} runs with `data={{ path.mount.journal_in_effect }}`, which its mount options do not show when
      the superblock sets it. cuFile accepts ext4 only with `data=ordered`.
  - when: [shown(path.mount.journal_in_effect) == 'absent']
    message: "{{ path.name }} is ext4 without a journal, so it cannot have the `data=ordered` that cuFile requires."
    fix: >-
      Add a journal while it is unmounted, and only then mount it with `data=ordered`, or move the data to XFS.
      Without a journal the kernel refuses that option, and on a root file system the node would not boot.
    run: |
      {% if path.target != '/' and not scope.is_container %}
      sudo umount {{ path.target | sh }} && sudo tune2fs -O has_journal {{ path.mount.source | sh }}
      {% endif %}
    caution: Unmounting interrupts whatever uses it. `tune2fs -O ^has_journal` undoes the change.
  - when: [shown(log.mode), "shown(path.mount.journal) != 'ordered'"]
    message: cuFile found ext4 in journal mode `{{ log.mode[0].mode }}`, and accepts it only with `data=ordered`.
  - when:
      - any: [log.option, log.journal]
      - shown(path.mount.journal) != 'ordered'
    message: >-
      cuFile does not find `data=ordered` among the ext4 mount options{{ ' of ' ~ path.name if '/' in path.name else '' }}, and so
      will not use GDS there. (`data` in its message is the option's name.)
  - when: [shown(path.mount.fstype) == 'ext4', path.mount.journal is none, not shown(path.proof)]
    severity: warning
    confidence: medium
    message: "{{ path.name }} is ext4 and its mount options lack `data=ordered`, so cuFile may refuse its files."
why: >-
  Ordered mode is ext4's default, but the kernel lists the option only when it was spelled out, and
  cuFile goes by that list.
who: Node admin
fix: >-
  Add `data=ordered` to the mount's line in /etc/fstab, and mount it again. For the root file system, add `rootflags=data=ordered` to the kernel's command line.
  {% if not shown(path.mount.journal_in_effect) and not shown(path.mount.journal) %}Do that only if `tune2fs -l` lists `has_journal`, or the mount fails.{% endif %}
  {% if shown(path.mount.journal_in_effect) in [none, 'ordered'] %}If the option still is not listed, the superblock has it as a default,
  which `tune2fs -o ^journal_data_ordered` removes.{% endif %}
run: |
  {% if shown(path.target) and path.target != '/' and not scope.is_container %}
  sudo umount {{ path.target | sh }} && sudo mount -o data=ordered {{ path.mount.source | sh }} {{ path.target | sh }}
  {% endif %}
caution: Unmounting interrupts whatever uses it. No data changes.
check: "`findmnt` shows `data=ordered` among its options."
tests:
  - name: cuFile says so
    input: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio-fs:79 mount option not found in mount table data device: /dev/nvme0n1\n"
    expect: error
  - name: the mount table alone
    input: "/dev/nvme0n1 on /scratch type ext4 (rw,relatime)\n"
    expect: warning
  - name: another journal mode
    input: "/dev/nvme0n1 on /scratch type ext4 (rw,data=writeback)\n"
    expect: error
  - name: spelled out
    input: "/dev/nvme0n1 on /scratch type ext4 (rw,data=ordered)\n"
    expect: quiet
  - name: cuFile names the mode
    input: |
      03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio-fs:11 ext4 journal mode for device not supported! writeback
    expect: error
    says: mode `writeback`
  - name: the superblock hides another mode
    input: |
      /dev/nvme0n1 on /scratch type ext4 (rw,relatime)
      [ 8.1] EXT4-fs (nvme0n1): mounted filesystem with writeback data mode. Quota mode: none.
    expect: error
    says: runs with `data=writeback`
  - name: it was mounted again in ordered mode
    input: |
      /dev/nvme0n1 on /scratch type ext4 (rw,relatime)
      [ 8.1] EXT4-fs (nvme0n1): mounted filesystem with ordered data mode. Quota mode: none.
      [ 9.1] EXT4-fs (nvme0n1): mounted filesystem with journalled data mode. Quota mode: none.
      [ 9.5] EXT4-fs (nvme0n1): mounted filesystem with ordered data mode. Quota mode: none.
      [ 9.9] EXT4-fs (nvme0n1p1): mounted filesystem without journal. Quota mode: none.
    expect: warning
  - name: no journal
    input: |
      /dev/nvme0n1 on /scratch type ext4 (rw,relatime)
      /proc/fs/ext4/nvme0n1/options:stripe=0
      /proc/fs/ext4/nvme0n1/options:inode_readahead_blks=32
    expect: error
    says: Add a journal

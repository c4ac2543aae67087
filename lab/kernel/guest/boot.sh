#!/bin/sh
# The guest's first process: makes a usable system, then runs each line that the host sends.
export PATH=/usr/sbin:/usr/bin LC_ALL=C

# The packages were only unpacked, so this is the part of their install scripts that the lab needs.
finish_installation() {
    ln -s mawk /usr/bin/awk
    printf '%s\n' 'root:x:0:0::/root:/bin/sh' '_rpc:x:100:65534::/run/rpcbind:/bin/false' \
        'user:x:1000:1000::/tmp:/bin/sh' 'nobody:x:65534:65534::/:/bin/false' >/etc/passwd
    printf '%s\n' root:x:0: disk:x:6: user:x:1000: nogroup:x:65534: >/etc/group
    echo '127.0.0.1 localhost lab-node' >/etc/hosts
    echo '/dev/vda / ext4 defaults 0 1' >/etc/fstab
    ln -s ../proc/self/mounts /etc/mtab
    chmod 1777 /tmp
}

mount_system_folders() {
    mount -t proc proc /proc
    mount -t sysfs sysfs /sys
    mount -t tmpfs -o mode=755 tmpfs /run
    mount -t debugfs debugfs /sys/kernel/debug
}

# lsblk takes FSTYPE from udev's database, and cuFile needs that database too. The rules that load
# drivers or wait for systemd are removed: the steps load what they use, which is faster.
start_udev() {
    for rules in /usr/lib/udev/rules.d/*; do
        case ${rules##*/} in
            50-udev-default.* | 60-persistent-storage.* | 60-block.* | *-dm.* | *-dm-notify.* | 56-lvm.*) ;;
            *) set -- "$@" "$rules" ;;
        esac
    done
    rm "$@"
    /usr/lib/systemd/systemd-udevd --daemon --resolve-names=never
    udevadm trigger --subsystem-match=block --action=add
}

# Each line runs in a subshell with errexit, so a step fails at its first failing command. Its output
# goes through a file, so that a daemon or a stuck reader that it leaves behind cannot hold the channel.
serve() {
    while read -r line; do
        rm -f /run/answer
        (set -e && eval "$line") </dev/null >/run/answer 2>&1
        status=$?
        cat /run/answer
        printf '\n@@ status %s\n' "$status"
    done
}

set -e
finish_installation
mount_system_folders
hostname lab-node
start_udev
for steps in /opt/lab/steps/*.sh; do
    # shellcheck disable=SC1090 # They are checked as files of their own.
    . "$steps"
done
set +e
for port in /dev/vport*; do serve <>"$port" >&0; done

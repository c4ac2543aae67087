# shellcheck shell=sh
# Steps that establish the truth about a state. The lab stops if one of them fails.

# fail MESSAGE
fail() {
    echo "$*" >&2
    exit 1
}

# within SECONDS COMMAND...: waits until the command succeeds.
within() {
    seconds=$1
    shift
    until "$@"; do
        [ "$seconds" -gt 0 ] || fail "this did not come true in time: $*"
        seconds=$((seconds - 1))
        sleep 1
    done
}

# start_io DIR: writes and reads back 2 MiB with O_DIRECT in the background, as cuFile's I/O would be.
# When that ends, /run/io-result says `works` or `fails`. Nothing waits for the process, because on a dead
# mount it may not even die of SIGKILL. It writes to its own open file, so it cannot answer for a later one.
start_io() {
    [ -e /run/pattern ] || head -c 2M /dev/urandom >/run/pattern
    rm -f /run/io-result
    file=$(mktemp -u io-XXXXXX)
    {
        if dd if=/run/pattern of="$1/$file" bs=1M oflag=direct status=none &&
            [ "$(dd if="$1/$file" bs=1M iflag=direct status=none | cksum)" = "$(cksum </run/pattern)" ]
        then echo works; else echo fails; fi
    } >/run/io-result 2>/dev/null &
}

# expect_io DIR works|fails|hangs
expect_io() {
    mount_entry "$1"
    start_io "$1"
    if [ "$2" = hangs ]; then sleep 10; else within 120 test -s /run/io-result; fi
    result=$(cat /run/io-result)
    [ "${result:-hangs}" = "$2" ] || fail "direct I/O on $1 ${result:-hangs}"
}

# expect_io_still_stuck: the I/O that last hung has not ended since, and so was not merely slow.
expect_io_still_stuck() {
    [ ! -s /run/io-result ] || fail "the direct I/O that hung has ended: it $(cat /run/io-result)"
}

# expect_stuck_io_resumes: the I/O that last hung now completes, with the right data.
expect_stuck_io_resumes() {
    within 120 grep -q works /run/io-result
}

# mount_entry DIR: prints its type and options from the mount table, without touching the mount.
mount_entry() {
    awk -v dir="$1" '$2 == dir { print $3, $4 }' /proc/self/mounts | grep . || fail "$1 is not mounted"
}

# expect_mount DIR PATTERN: its `mount_entry` matches.
expect_mount() {
    entry=$(mount_entry "$1")
    echo "$entry" | grep -E -- "$2" || fail "$1 is mounted as $entry"
}

# expect_mount_hides DIR PATTERN: it is mounted, and its `mount_entry` does not match.
expect_mount_hides() {
    entry=$(mount_entry "$1")
    if echo "$entry" | grep -E -- "$2"; then fail "the mount table shows $2 for $1"; fi
}

# expect_not_mounted DIR
expect_not_mounted() {
    if grep " $1 " /proc/self/mounts; then fail "$1 is mounted"; fi
}

# expect_log PATTERN [COUNT]: the kernel logs this at least that often, soon if not yet.
expect_log() {
    within 120 kernel_logged "$1" "${2:-1}"
}

kernel_logged() {
    [ "$(dmesg | grep -cE -- "$1")" -ge "$2" ]
}

# expect_no_log PATTERN
expect_no_log() {
    if kernel_logged "$1" 1; then fail "the kernel has logged: $1"; fi
}

# expect_iommu on|off: whether the kernel has put devices behind one, whatever it was asked for.
expect_iommu() {
    if [ -n "$(ls /sys/kernel/iommu_groups)" ]; then state=on; else state=off; fi
    [ "$state" = "$1" ] || fail "the IOMMU is $state"
}

#!/usr/bin/env bash
# Generates synthetic inputs, times gdsdoctor on them, and prints a table against the targets.
# This is a benchmark and no test: a missed target is printed, and the exit status stays 0.
set -euo pipefail
export LC_ALL=C

usage() {
    cat <<'END'
Usage: scripts/bench.sh [SOS_REPORT]

SOS_REPORT is a real sos report as a tar archive. Without one, a synthetic one is used.
Needs hyperfine, GNU time and 2 GB of temporary space.

  GDSDOCTOR  the binary (default: build target/release/gdsdoctor)
  HOTSOS     hotsos, to compare with (default: the one on PATH, skipped if there is none)
  RUNS       runs of each command (default: 5)
  BENCH_DIR  keep the inputs under this folder, and reuse them
END
}

die() {
    echo "bench.sh: $*" >&2
    exit 2
}

case ${1:-} in -h | --help) usage && exit ;; esac
[ $# -le 1 ] || die "give at most one sos report"
sos=${1:-}
[ -z "$sos" ] || [ -f "$sos" ] || die "$sos is not a file"
[ -z "$sos" ] || sos=$(realpath "$sos")
command -v hyperfine >/dev/null || die "hyperfine is not installed"
env time --version >/dev/null 2>&1 || die "GNU time is not installed"

root=$(realpath "$(dirname "$0")/..")
[ -n "${GDSDOCTOR:-}" ] || (cd "$root" && cargo build --release --locked)
binary=$(command -v "${GDSDOCTOR:-$root/target/release/gdsdoctor}") || die "gdsdoctor was not found"
binary=$(realpath "$binary")
hotsos=$(command -v "${HOTSOS:-hotsos}") && hotsos=$(realpath "$hotsos")
runs=${RUNS:-5}
if [ -n "${BENCH_DIR:-}" ]; then
    work=$BENCH_DIR/gdsdoctor-bench
    mkdir -p "$work"
else
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
fi
cd "$work"

# ---- Inputs

# log KIND BYTES [HOST]. `cufile` and `syslog` have few hits. In `trace` every third line is one,
# and 5,000 pids pass by, eight at a time.
log() {
    awk -v kind="$1" -v size="$2" -v host="${3:-ash-01}" 'BEGIN {
        srand(1)
        for (n = 0; written < size; n++) {
            s = int(n / 200); r = int(rand() * 1e6)
            clock = sprintf("%02d:%02d:%02d", s / 3600, s / 60 % 60, s % 60)
            if (kind == "syslog") {
                if (n % 100000 == 50) text = "kernel: nvidia-fs:nvfs_pin_gpu_pages:1292 Error ret -12 invoking nvidia_p2p_get_pages"
                else if (n % 4 == 0) text = "systemd[1]: Started session-" r ".scope - Session " r " of User batch."
                else if (n % 4 == 1) text = "kubelet[2210]: I1109 " clock "." r " 2210 prober.go:107] Probe succeeded for worker-" r % 97
                else if (n % 4 == 2) text = "kernel: [" s "." sprintf("%06d", r) "] cni0: port " r % 64 "(veth" r ") entered forwarding state"
                else text = "sshd[" r % 30000 "]: Connection closed by 192.0.2." r % 250 " port " r % 60000
                line = "Nov  9 " clock " " host " " text
            } else {
                pid = 7000 + n % 8 + (kind == "trace" ? 8 * int(written / size * 625) : 0)
                if (n % 100000 == 50) text = "ERROR  cufio-fs:199 NFS mount is not using RDMA, fd " r % 64
                else if (n % 3 == 0 && kind == "trace") text = "DEBUG  0:1461 nvfs_io_submit file_offset " r "4096 size 1048576 gpu_buffer_offset 0 is_unaligned 0"
                else if (n % 3 == 1) text = "DEBUG  cufio:2104 cuFileRead invoked fd " r % 64 " size 1048576 offset " r "4096"
                else text = "TRACE  cufio-obj:177 buffer 0x7f" sprintf("%06x", r) "0000 looked up, references " r % 9
                line = " 09-11-2026 " clock ":" n % 200 * 5 " [pid=" pid " tid=" pid + r % 4 "] " text
            }
            print line
            written += length(line) + 1
        }
    }'
}

# 1,000 archives of 200 KB of text each: a session, PCI devices, a syslog and a cufile.log.
make_nodes() {
    mkdir -p nodes few-nodes node
    cp "$root"/samples/proven-node/{lspci,ibstat}.txt node/
    log cufile 60000 >node/cufile.log
    log syslog 133000 >node-syslog
    for host in $(seq -f 'ash-%04g' 1000); do
        sed "s/ash-01/$host/g" "$root/samples/fleet/ash-01/session.txt" >node/session.txt
        sed "s/ash-01/$host/g" node-syslog >node/syslog
        tar -czf "nodes/$host.tar.gz" --transform "s/^node/$host/" node
    done
    cp nodes/ash-00??.tar.gz nodes/ash-0100.tar.gz few-nodes/
}

# scaled WHAT COUNT: one node with that many pods, mounts, PCI devices or archive members.
scaled() {
    local folder=$1-$2
    mkdir -p "$folder"
    cp "$root/samples/fleet/ash-01/session.txt" "$folder/"
    case $1 in
    pods)
        for n in $(seq "$2"); do
            echo ---
            sed "s/name: scratch/name: scratch-$n/; s/5d1c0a52/$((10000000 + n))/g" \
                "$root/samples/two-pods/working/pod.yaml"
        done >"$folder/pods.yaml"
        ;;
    mounts)
        awk -v count="$2" '{ print } / type nfs / {
            for (n = 1; n < count; n++) { line = $0; gsub(/corpus/, "set" n, line); print line }
        }' "$root/samples/fleet/ash-01/session.txt" >"$folder/session.txt"
        ;;
    pci)
        # Each copy of the sample's tree is in a PCI domain of its own.
        awk -v count="$2" '{ lines[NR] = $0 } END {
            for (domain = 0; made < count; domain++) {
                for (n = 1; n <= NR; n++) {
                    if (lines[n] ~ /^[0-9a-f][0-9a-f]:/) { printf "%04x:", domain; made++ }
                    print lines[n]
                }
                print ""
            }
        }' "$root/samples/proven-node/lspci.txt" >"$folder/lspci.txt"
        ;;
    members)
        seq "$2" | awk -v folder="$folder" '{ file = folder "/note-" $1; print "note", $1 >file; close(file) }'
        ;;
    esac
    tar -czf "$folder.tar.gz" "$folder"
    rm -r "$folder"
}

make_sos() {
    rm -rf sos
    mkdir sos
    if [ -n "$sos" ]; then
        tar -xf "$sos" -C sos
    else
        local top=sos/sosreport-ash-01-2026-11-09-abcdefg
        mkdir -p $top/{sys/kernel/slab,sos_commands/pci,var/log}
        cp "$root/samples/proven-node/lspci.txt" $top/sos_commands/pci/lspci_-nnvv
        log syslog 2000000 >$top/var/log/syslog
        log syslog 16000000 | split -a 4 -b 1000 - $top/sys/kernel/slab/
    fi
    (cd sos && tar -czf ../sos.tar.gz -- *)
    chmod -R u+w sos
    rm -rf sos
}

scales=(pods:100 mounts:50 pci:200 members:2000)
echo "Generating the inputs in $work" >&2
make_sos
if [ ! -e generated ]; then
    for kind in cufile syslog trace; do
        log $kind 500000000 >$kind.log
        tar -czf $kind.tar.gz $kind.log
    done
    make_nodes
    for scale in "${scales[@]}"; do
        scaled "${scale%:*}" "${scale#*:}"
        scaled "${scale%:*}" "${scale#*:}0"
    done
    rm -rf small
    cp -r "$root/samples/proven-node" small
    touch generated
fi

# ---- Measurement

# timed OUTPUT RUNS COMMAND: prints the median wall time and the mean CPU time, in seconds.
timed() {
    hyperfine --shell=none --style=none --output="$1" --warmup=$(($2 > 1)) --runs="$2" \
        --command-name=timed --export-csv=times.csv "$3" 2>times.err || die "$3: $(cat times.err)"
    awk -F, 'NR == 2 { print $4, $5 + $6 }' times.csv
}

# peak INPUT: prints the peak resident memory in MiB.
peak() {
    env time -f %M -o peak.txt "$binary" analyze --fail-on never "$1" >/dev/null || die "$1 was not analysed"
    awk '{ print $1 / 1024 }' peak.txt
}

# measure INPUT [RUNS]: sets wall, cpu and mib.
measure() {
    local times
    times=$(timed null "${2:-$runs}" "'$binary' analyze --fail-on never $1")
    wall=${times% *} cpu=${times#* } mib=$(peak "$1")
}

# row INPUT VALUE UNIT LIMIT [AIM [MIB_LIMIT]], for the last measurement.
row() {
    awk -v input="$1" -v unit="$3" -v limit="$4" -v aim="${5:-}" -v mib_limit="${6:-}" \
        -v wall="$wall" -v cpu="$cpu" -v mib="$mib" "BEGIN { value = $2 }"'BEGIN {
        result = value > limit ? "MISSED" : aim != "" && value <= aim ? "met, and the aim" : "met"
        if (mib_limit != "" && mib >= mib_limit) result = value > limit ? "MISSED, and memory" : "MISSED memory"
        printf "| %s | %.3f | %.3f | %.0f%s | %.3g %s | %s | %s | %s |\n", input, wall, cpu, mib,
            mib_limit == "" ? "" : " of " mib_limit, value, unit, limit, aim == "" ? "-" : aim, result
    }'
}

# against LABEL INPUT BASELINE LIMIT AIM
against() {
    local base output=null
    # grep stops at its first match when it writes to /dev/null.
    [[ $3 != grep* ]] || output=pipe
    base=$(timed $output "$runs" "$3 $2")
    measure "$2"
    row "$1" "$wall / ${base% *}" "x \`$3\`" "$4" "$5" 64
}

echo '| Input | Wall s | CPU s | Peak MiB | Measured | Limit | Aim | Result |'
echo '|---|---|---|---|---|---|---|---|'
if [ -n "$sos" ]; then label="Real sos report"; else label="Synthetic sos report"; fi
against "$label, .tar.gz" sos.tar.gz 'gzip -dc' 1.0 0.6
if [ -n "$hotsos" ] && [ -n "$sos" ]; then
    mkdir -p unpacked
    base=$(timed null 1 "'$hotsos' --sos-unpack-dir unpacked sos.tar.gz")
    chmod -R u+w unpacked
    rm -rf unpacked
    row "The same" "100 * $wall / ${base% *}" "% of hotsos" 3.33
else
    echo "Skipping the comparison with hotsos, which needs hotsos and a real sos report" >&2
fi
against "500 MB cufile.log, few hits" cufile.log 'grep -c ERROR' 2 1
against "500 MB syslog, few hits" syslog.log 'grep -c Error' 2 1
against "500 MB TRACE log, 5,000 pids" trace.log 'grep -c ERROR' 8 4
against "The cufile.log, .tar.gz" cufile.tar.gz 'gzip -dc' 0.8 0.4
against "The syslog, .tar.gz" syslog.tar.gz 'gzip -dc' 0.8 0.4
against "The TRACE log, .tar.gz" trace.tar.gz 'gzip -dc' 0.8 0.4
measure small $((runs * 10))
row "Small bundle, all rules" "$wall * 1000" ms 30 15
measure few-nodes
base=$wall
measure nodes $((runs < 3 ? runs : 3))
row "1,000 nodes of 200 KB" "$wall" s 10 3 512

# Linear growth is 10 x. The limit leaves room for noise, and quadratic growth is far beyond it.
row "The same" "$wall / $base" "x 100 nodes" 15
for scale in "${scales[@]}"; do
    what=${scale%:*} count=${scale#*:}
    measure "$what-$count.tar.gz"
    base=$wall
    measure "$what-${count}0.tar.gz"
    what=${what/pci/PCI devices}
    row "${count}0 $what" "$wall / $base" "x $count $what" 15
done

for _ in $(seq 10); do cat trace.log; done |
    env time -f '%e %U %S %M' -o peak.txt "$binary" analyze --fail-on never - >/dev/null
read -r wall cpu mib < <(awk '{ print $1, $2 + $3, $4 / 1024 }' peak.txt)
row "5 GB TRACE log, piped" "$mib" MiB 64

#!/usr/bin/env bash
# Generates synthetic inputs, times gdsdoctor on them, and prints a table against its limits.
# This is a benchmark and no test: a missed limit is printed, and the exit status stays 0.
set -euo pipefail
export LC_ALL=C

usage() {
    cat <<'END'
Usage: scripts/bench.sh [SOS_REPORT]

SOS_REPORT is a real sos report as a tar archive. Without one, a synthetic one is used.
Needs hyperfine, GNU time and 2 GB of temporary space.

  GDSDOCTOR  the binary (default: build target/release/gdsdoctor)
  EARLIER    a build of release 1, to compare the 1,000 nodes with (default: skipped)
  RUNS       pairs of runs for each ratio to another program (default: 20)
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
earlier=${EARLIER:+$(realpath "$EARLIER")}
runs=${RUNS:-20}
if [ -n "${BENCH_DIR:-}" ]; then
    work=$BENCH_DIR/gdsdoctor-bench
    mkdir -p "$work"
else
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
fi
cd "$work"

# shellcheck source=scripts/bench-inputs.sh
. "$root/scripts/bench-inputs.sh"

analyze="'$binary' analyze --fail-on never"

# median COLUMN: of the rows in pairs.txt.
median() {
    cut -d' ' -f"$1" pairs.txt | sort -g | awk '{ all[NR] = $1 } END { print (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2 }'
}

# paired PAIRS BASE INPUT: runs the command BASE and an analysis in turn, so that a machine whose speed drifts
# slows both alike. Sets the medians wall, cpu and ratio, and mib, the peak memory of one more analysis.
paired() {
    local output=null status=0 lenient=()
    # grep stops at its first match when it writes to /dev/null.
    [[ $2 != grep* ]] || output=pipe
    # A log of more hosts than are judged gives a partial report, and so the exit status 3.
    env time -f %M -o peak.txt "$binary" analyze --fail-on never "$3" >/dev/null || status=$?
    case $status in
    0) ;;
    3) lenient=(--ignore-failure) ;;
    *) die "$3 was not analysed" ;;
    esac
    mib=$(awk 'END { print $1 / 1024 }' peak.txt)
    for _ in $(seq "$1"); do
        hyperfine --shell=none --style=none --output=$output --runs=1 "${lenient[@]}" --export-csv=times.csv \
            --command-name=base "$2" --command-name=ours "$analyze $3" 2>times.err || die "$2: $(cat times.err)"
        awk -F, 'NR == 2 { base = $4 } NR == 3 { print $4, $5 + $6, $4 / base }' times.csv
    done >pairs.txt
    wall=$(median 1) cpu=$(median 2) ratio=$(median 3)
}

# row INPUT BASE LIMIT MIB_LIMIT, for the last measurement.
row() {
    awk -v input="$1" -v base="$2" -v limit="$3" -v mib_limit="$4" -v wall="$wall" -v cpu="$cpu" \
        -v ratio="$ratio" -v mib="$mib" 'BEGIN {
        result = ratio > limit ? "MISSED" : mib > mib_limit ? "MISSED in memory" : "met"
        printf "| %s | %.3f | %.3f | %.0f | %.2f x %s | %s x, %s MiB | %s |\n", input, wall, cpu, mib, ratio, base,
            limit, mib_limit, result
    }'
}

# against LABEL INPUT TOOL LIMIT
against() {
    paired "$runs" "$3 $2" "$2"
    row "$1" "\`$3\`" "$4" 64
}

echo '| Input | Wall s | CPU s | Peak MiB | Ratio | Limits | Result |'
echo '|---|---|---|---|---|---|---|'
paired $((runs * 10)) "'$binary' --version" small
row "Small bundle" "\`--version\`" 4 64
if [ -n "$sos" ]; then label="Real sos report"; else label="Synthetic sos report"; fi
against "$label, .tar.gz" sos.tar.gz 'gzip -dc' 0.6
against "500 MB cufile.log, few hits" cufile.log 'grep -c ERROR' 1
against "500 MB syslog, few hits" syslog.log 'grep -c Error' 1
against "500 MB TRACE log, 5,000 pids" trace.log 'grep -c ERROR' 3
against "The TRACE log, .tar.gz" trace.tar.gz 'gzip -dc' 0.8
if [ -n "$earlier" ]; then
    paired "$runs" "'$earlier' analyze --fail-on never nodes" nodes
    row "1,000 nodes of 200 KB" "release 1" 0.6 512
fi

# Linear growth is 10 x. The limit leaves room for noise, and quadratic growth is far beyond it.
paired 3 "$analyze few-nodes" nodes
row "1,000 nodes of 200 KB" "a tenth" 15 512
for scale in "${scales[@]}"; do
    IFS=: read -r what count mib_limit <<<"$scale"
    paired 3 "$analyze $what-$count.tar.gz" "$what-${count}0.tar.gz"
    row "${count}0 $what" "a tenth" 15 "$mib_limit"
done

for _ in $(seq 10); do cat trace.log; done |
    env time -f '%e %U %S %M' -o peak.txt "$binary" analyze --fail-on never - >/dev/null
awk '{ printf "| 5 GB TRACE log, piped | %.1f | %.1f | %.0f | | 64 MiB | %s |\n", $1, $2 + $3, $4 / 1024,
    ($4 > 64 * 1024 ? "MISSED in memory" : "met") }' peak.txt

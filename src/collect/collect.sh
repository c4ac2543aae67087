#!/bin/sh
# Collects what gdsdoctor needs to say whether GPUDirect Storage is moving the data.
# Written by gdsdoctor @VERSION@. It needs only POSIX sh, awk, sed, mktemp, tar and gzip.
#
# Without --prove it only reads. It sends nothing anywhere: the result is one .tar.gz of text
# files, which you can read before you pass it on. --dry-run lists the commands.
#
# Commands are kept in single quotes, for another shell to expand.
# shellcheck disable=SC2016

set -u

usage() {
    cat <<'END'
Usage: sh collect.sh [OPTION]...
  -o, --output PATH      a new archive, a directory for it, or - for standard output [.]
  --pod NAMESPACE/NAME   collect this pod through oc or kubectl, and not this machine; repeatable
  --node                 with --pod, collect this machine as well
  --prove DIR            write and read 64 MiB in DIR with gdsio, with fallback off
  --gpu INDEX            the GPU for --prove [0]
  --scope SCOPE          when run inside a container: pod/NAMESPACE/NAME/CONTAINER or container/NAME
  --tools DIR            where gdscheck and gdsio are, if not on PATH or under /usr/local/cuda*
  --timeout SECONDS      for each command [60]
  --dry-run              list the commands, and run none
  -q, --quiet            show no progress
END
}

# ---- What is collected. These lines are generated from the formats that gdsdoctor reads.

# probe NAME WHERE WHO COMMAND
machine_probes() {
    : @MACHINE_PROBES@
}

# object NAME ARGUMENT..., where the arguments are those of oc or kubectl
pod_objects() {
    : @POD_OBJECTS@
}

scc_objects() {
    : @SCC_OBJECTS@
}

cluster_objects() {
    : @CLUSTER_OBJECTS@
}

operator_objects() {
    : @OPERATOR_OBJECTS@
}

# ---- What is kept out. All output passes through scrub before it is stored.

# The only environment variables whose values are kept, and the same for kernel parameters and
# for the keys of annotations, labels and volume attributes.
KEPT_VARIABLES='@KEPT_VARIABLES@'
KEPT_PARAMETERS='@KEPT_PARAMETERS@'
KEPT_KEYS='@KEPT_KEYS@'
COMMAND_LINE='@COMMAND_LINE@'
DROPPED_FIELDS='@DROPPED_FIELDS@'
MAP_FIELDS='@MAP_FIELDS@'
MAX_BYTES=16777216

SCRUB_OBJECTS='@objects.awk@'

SCRUB_TEXT='@text.awk@'

# scrub COMMAND: filters the output of that command.
scrub() {
    case $1 in *cmdline*) is_command_line=1 ;; *) is_command_line=0 ;; esac
    case $1 in
        *' -o yaml')
            awk -v variables="$KEPT_VARIABLES" -v keys="$KEPT_KEYS" -v dropped="$DROPPED_FIELDS" \
                -v maps="$MAP_FIELDS" "$SCRUB_OBJECTS" ;;
        *) cat ;;
    esac | awk -v variables="$KEPT_VARIABLES" -v parameters="$KEPT_PARAMETERS" -v sign="$COMMAND_LINE" \
        -v always="$is_command_line" "$SCRUB_TEXT"
}

# ---- Running one command

# Descriptor 3 is standard error even while the shell's notes on ended jobs are being discarded.
exec 3>&2

say() { printf '%s\n' "$*" >&3; }

die() {
    say "gdsdoctor: $*"
    exit 2
}

# Prints its arguments as a shell would need them.
quote() {
    gap=
    for word; do
        case $word in
            '' | *[!A-Za-z0-9_./=,:@+-]*) word="'$(printf '%s\n' "$word" | sed "s/'/'\\\\''/g")'" ;;
        esac
        printf '%s%s' "$gap" "$word"
        gap=' '
    done
}

# Ends the command that is running, with the processes that it started.
stop() {
    if [ -n "$runner" ] && ! kill -KILL "-$runner"; then
        pkill -KILL -P "$runner"
        kill -KILL "$runner"
    fi
    [ -z "$timer" ] || kill -KILL "$timer"
    runner='' timer=''
} 2>/dev/null

# limited PROGRAM ARGUMENT...: sets $status, and leaves the output in $work/out.
# It waits for a timer that the command ends, and not for the command itself, because a process
# that is stuck on a dead mount may not even die of SIGKILL.
limited() {
    rm -f "$work/out" "$work/status"
    sleep "$limit" >/dev/null 3>&- &
    timer=$!
    ${detach:+"$detach"} sh -c 'file=$1 script=$2 timer=$3; shift 3; "$@"; echo $? >"$file"
        kill -0 "$script" && kill -KILL "$timer"' sh "$work/status" $$ "$timer" "$@" </dev/null >"$work/out" 2>&1 3>&- &
    runner=$!
    wait "$timer"
    timer=
    if read -r status <"$work/status"; then
        runner=
    else
        stop
        status=124
        printf '\n...\ngdsdoctor: timed out after %s s\n' "$limit" >>"$work/out"
    fi
} 2>/dev/null

# record FILE SCOPE SHOWN PROGRAM ARGUMENT...: appends a command and its output to a file, as a
# terminal would show them. The closing line tells empty output from output that was cut off.
record() {
    record_file=$1 record_scope=$2 shown=$3 status=0
    shift 3
    if [ -n "$dry_run" ]; then
        printf '%s\n' "$shown"
        return
    fi
    [ -n "$quiet" ] || printf '%s: %.70s\n' "${record_file%/*}" "${shown#env * CUFILE_LOGGING_LEVEL=INFO }" >&3
    limited "$@"
    mkdir -p "$bundle/${record_file%/*}"
    {
        printf '$ %s\n' "$shown"
        if [ "$(wc -c <"$work/out")" -gt "$MAX_BYTES" ]; then
            echo ...
            scrub "$shown" <"$work/out" | tail -c "$MAX_BYTES" | sed 1d
        else
            scrub "$shown" <"$work/out"
        fi
        printf '$ # exit status %s\n' "$status"
    } >>"$bundle/$record_file" || die "cannot write in $work"
    printf '%s\t%s\t%s\t%s\n' "$record_file" "$record_scope" "$status" "$shown" >>"$bundle/manifest.tsv"
    [ "$status" != 124 ] || say "gdsdoctor: timed out after $limit s: $shown"
}

# ---- A node or a container

FIND_TOOLS='for d in /usr/local/cuda/gds/tools /usr/local/cuda-*/gds/tools /usr/sbin /sbin; do PATH=$PATH:$d; done'
# libcufile leaves a cufile.log in the directory that it runs in.
ELSEWHERE='t=$(mktemp -d 2>/dev/null) && cd "$t" && trap "rm -rf \"\$t\"" EXIT'
# Ending oc or kubectl does not end what it started in the container.
SELF_LIMITED='if timeout -s KILL 9 true 2>/dev/null; then timeout -s KILL "$1" sh -c "$2"; else sh -c "$2"; fi'

probe() {
    probe_file=$folder/$1.txt setup=
    case $2/$scope in everywhere/* | node/node/*) ;; *) return ;; esac
    case $4 in gdscheck*) setup="$ELSEWHERE;" ;; esac
    if [ -z "$container" ]; then
        [ "$3" != root ] || [ "$(id -u)" = 0 ] || needed_root="$needed_root $1"
        record "$probe_file" "$scope" "$4" sh -c "$setup$4"
    elif [ -n "$has_shell" ]; then
        record "$probe_file" "$scope" "$4" "$kube" -n "$namespace" exec "$pod" -c "$container" -- \
            sh -c "$FIND_TOOLS; $SELF_LIMITED" sh "$((limit + 5))" "$setup$4"
    else
        case $4 in gdscheck* | *[!A-Za-z0-9_./\ -]*) return ;; esac
        # shellcheck disable=SC2086 # It is plain words, to be split.
        record "$probe_file" "$scope" "$4" "$kube" -n "$namespace" exec "$pod" -c "$container" -- $4
    fi
}

# ---- Pods

is_name() {
    case $1 in '' | [.-]* | *[!A-Za-z0-9.-]*) return 1 ;; esac
}

object() {
    object_file=$folder/$1.txt
    shift
    [ -n "$dry_run" ] || [ ! -e "$bundle/$object_file" ] || return 0
    record "$object_file" - "$kube $(quote "$@")" "$kube" "$@"
}

# look_up PLACEHOLDER JSONPATH ARGUMENT...: sets $names to the names in a field of an object.
look_up() {
    names=$1 field=$2
    shift 2
    if [ -n "$dry_run" ]; then
        printf '%s\n' "$kube $(quote "$@" -o "jsonpath=$field")"
        return
    fi
    limited sh -c '"$@" 2>/dev/null' sh "$kube" "$@" -o "jsonpath=$field"
    names=
    [ "$status" != 0 ] || names=$(tr ' ' '\n' <"$work/out" | sed -n '/^[A-Za-z0-9][A-Za-z0-9.-]*$/p')
}

collect_container() {
    scope=pod/$namespace/$pod/$container has_shell=yes
    folder=pods/$namespace/$pod/$container
    if [ -n "$dry_run" ]; then
        printf '# Through %s -n %s exec %s -c %s:\n' "$kube" "$namespace" "$pod" "$container"
    else
        limited "$kube" -n "$namespace" exec "$pod" -c "$container" -- sh -c :
        if [ "$status" != 0 ]; then
            say "gdsdoctor: no shell could be run in $scope: $(scrub '' <"$work/out" | tail -n 1)"
            has_shell=
            [ "$status" != 124 ] || return 0
            probe devices everywhere anyone 'ls /dev'
        fi
    fi
    machine_probes
}

collect_pod() {
    folder=pods/$namespace/$pod
    pod_objects
    folder=cluster
    object "namespace-$namespace" get namespace "$namespace" -o yaml
    look_up SCC '{.metadata.annotations.openshift\.io/scc}' -n "$namespace" get pod "$pod"
    for scc in $names; do folder=cluster/scc/$scc && scc_objects; done
    folder=cluster
    look_up NODE '{.spec.nodeName}' -n "$namespace" get pod "$pod"
    for name in $names; do object "node-$name" get node "$name" -o yaml; done
    look_up CONFIG_MAP '{.spec.containers[*].envFrom[*].configMapRef.name}' -n "$namespace" get pod "$pod"
    for name in $names; do object "$namespace/config-map-$name" -n "$namespace" get configmap "$name" -o yaml; done
    look_up CLAIM '{.spec.volumes[*].persistentVolumeClaim.claimName}' -n "$namespace" get pod "$pod"
    for claim in $names; do
        object "$namespace/pvc-$claim" -n "$namespace" get pvc "$claim" -o yaml
        look_up VOLUME '{.spec.volumeName}' -n "$namespace" get pvc "$claim"
        for name in $names; do object "pv-$name" get pv "$name" -o yaml; done
    done
    look_up CONTAINER '{.spec.containers[*].name}' -n "$namespace" get pod "$pod"
    [ -n "$names" ] || say "gdsdoctor: pod $namespace/$pod could not be read; the archive has the reason"
    for container in $names; do collect_container; done
}

collect_cluster() {
    for entry in $pods; do
        namespace=${entry%/*} pod=${entry#*/}
        collect_pod
    done
    folder=cluster
    cluster_objects
    look_up OPERATOR_NAMESPACE '{.items[*].metadata.namespace}' get daemonsets -A -l app=nvidia-device-plugin-daemonset
    for namespace in $names; do operator_objects; done
}

# ---- --prove. This is the only part that changes anything, and clean_up undoes it.

COUNTERS=/proc/driver/nvidia-fs/stats
COUNTING=/sys/module/nvidia_fs/parameters/rw_stats_enabled

# Copies a cufile.json, with fallback off and cuFile's statistics in the log.
STRICT_CONFIG='@config.awk@'

step() { record "$folder/prove.txt" "$scope" "$(quote "$@")" "$@"; }

# with_config LOG PROGRAM ARGUMENT...
with_config() {
    log=$1
    shift
    step env "CUFILE_ENV_PATH_JSON=$work/strict.json" "CUFILE_LOGFILE_PATH=$work/$log" CUFILE_LOGGING_LEVEL=INFO "$@"
}

prove() {
    scratch=${prove_dir%/}/gdsdoctor-$host-${work##*.}
    if [ -n "$dry_run" ]; then
        printf '%s\n' "$(quote mkdir "$scratch")" "echo 1 > $COUNTING"
    else
        config=${CUFILE_ENV_PATH_JSON:-/etc/cufile.json}
        limited sh -c 'if [ -e "$1" ]; then cat -- "$1"; else echo "{}"; fi' sh "$config"
        if [ "$status" != 0 ]; then
            say "gdsdoctor: cannot read $config, so nothing was tested"
            untested=yes
            return
        fi
        awk "$STRICT_CONFIG" <"$work/out" >"$work/strict.json" || die "cannot write in $work"
        # mkdir fails where the name is taken, so all that is inside is this run's own.
        test_dir=$scratch
        step mkdir "$scratch"
        if [ "$status" != 0 ]; then
            [ "$status" = 124 ] || test_dir=
            say "gdsdoctor: cannot make a directory in $prove_dir, so nothing was tested"
            untested=yes
            return
        fi
        if [ "$(cat "$COUNTING" 2>/dev/null)" = 0 ]; then
            counting_was_off=yes
            if { echo 1 >"$COUNTING"; } 2>/dev/null; then
                printf '$ echo 1 > %s\n' "$COUNTING" >>"$bundle/$folder/prove.txt"
            else
                counting_was_off='' needed_root="$needed_root nvidia-fs-counters"
            fi
        fi
    fi
    with_config gdscheck.log gdscheck -p
    step cat "$COUNTERS"
    for direction in 1 0; do
        with_config cufile.log gdsio -f "$scratch/test.bin" -d "$gpu" -w 1 -s 64M -i 1M -x 0 -I "$direction"
        gdsio_status=$status
        step cat "$COUNTERS"
        [ "$gdsio_status" = 0 ] || break
    done
    case $gdsio_status in 126 | 127) untested=yes && say "gdsdoctor: gdsio cannot be run; give its directory with --tools" ;; esac
    record "$folder/prove-log.txt" "$scope" "$(quote cat "$work/cufile.log")" cat "$work/cufile.log"
    [ -z "$dry_run" ] || printf '%s\n' "echo 0 > $COUNTING  # if it was 0" "$(quote rm "$scratch/test.bin")" "$(quote rmdir "$scratch")"
    undo_proof
}

undo_proof() {
    if [ -n "$counting_was_off" ]; then
        echo 0 >"$COUNTING"
        counting_was_off=
    fi
    if [ -n "$test_dir" ]; then
        limited sh -c '[ ! -d "$1" ] || { rm -f "$1/test.bin" && rmdir "$1"; }' sh "$test_dir"
        [ "$status" = 0 ] || left_behind=$test_dir
        test_dir=
    fi
}

clean_up() {
    trap '' HUP INT QUIT PIPE TERM
    stop
    undo_proof
    [ -z "$unfinished" ] || rm -f -- "$unfinished"
    rm -rf "$work"
    [ -z "$left_behind" ] || say "gdsdoctor: could not remove $left_behind; please remove it"
}

# ---- Options, and the archive

read_options() {
    output=. pods='' with_node='' prove_dir='' gpu=0 scope=node/$host limit=60 dry_run='' quiet=''
    while [ $# -gt 0 ]; do
        option=$1
        shift
        case $option in
            --node) with_node=yes && continue ;;
            --dry-run) dry_run=yes && continue ;;
            -q | --quiet) quiet=yes && continue ;;
            -h | --help) usage && exit 0 ;;
            -o | --output | --pod | --prove | --gpu | --scope | --tools | --timeout) ;;
            *) die "unknown option $option; see --help" ;;
        esac
        case ${1-} in '' | *[[:cntrl:]]*) die "$option needs a value without control characters" ;; esac
        case $option in
            -o | --output) output=$1 ;;
            --prove) case $1 in /*) prove_dir=$1 ;; *) prove_dir=$PWD/$1 ;; esac ;;
            --tools) case $1 in /*) PATH=$1:$PATH ;; *) PATH=$PWD/$1:$PATH ;; esac ;;
            --gpu) case $1 in *[!0-9]*) die "--gpu needs a number" ;; *) gpu=$1 ;; esac ;;
            --timeout) case $1 in 0* | *[!0-9]* | ??????*) die "--timeout needs 1 to 99999 seconds" ;; *) limit=$1 ;; esac ;;
            --scope)
                case $1 in
                    *[!A-Za-z0-9_./-]*) die "--scope holds a character that no name has" ;;
                    node/*/* | container/*/* | pod/*/*/*/*) die "--scope has too many parts" ;;
                    node/?* | container/?* | pod/?*/?*) scope=$1 ;;
                    *) die "--scope needs pod/NAMESPACE/NAME/CONTAINER, container/NAME or node/NAME" ;;
                esac ;;
            --pod)
                if [ "${1#*/}" = "$1" ] || ! is_name "${1%%/*}" || ! is_name "${1#*/}"; then
                    die "--pod needs NAMESPACE/NAME, and got $1"
                fi
                case "$pods " in *" $1 "*) ;; *) pods="$pods $1" ;; esac ;;
        esac
        shift
    done
    [ -n "$pods" ] && [ -z "$prove_dir" ] || with_node=yes
}

start_bundle() {
    title=gdsdoctor-$host-$(date -u +%Y%m%d%H%M%S)
    if [ "$output" != - ]; then
        [ ! -d "$output" ] || output=${output%/}/$title.tar.gz
        if [ -e "$output" ] || [ -L "$output" ]; then die "$output already exists"; fi
        [ -w "$(dirname -- "$output")" ] || die "cannot write $output; choose another place with -o"
    fi
    work=$(mktemp -d "${TMPDIR:-/tmp}/gdsdoctor.XXXXXXXX") || die "cannot make a temporary directory"
    case $work in /*) ;; *) work=$PWD/$work ;; esac
    trap clean_up EXIT
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 131' QUIT
    trap 'exit 141' PIPE
    trap 'exit 143' TERM
    export TMPDIR="$work"
    bundle=$work/$title
    mkdir "$bundle" || die "cannot write in $work"
    printf '%s\n' '@MANIFEST_HEADER@' "# Written by gdsdoctor @VERSION@ as user $(id -u)" >"$bundle/manifest.tsv"
}

finish_bundle() {
    [ -z "$needed_root" ] || say "Without root, these may be missing or incomplete:$needed_root"
    (cd "$work" && tar -cf archive.tar "$title" && gzip archive.tar) || die "cannot make the archive"
    if [ "$output" = - ]; then
        cat "$work/archive.tar.gz" || die "cannot write the archive"
    else
        (set -C && : >"$output") || die "cannot create $output"
        unfinished=$output
        cat "$work/archive.tar.gz" >"$output" || die "cannot write $output"
        unfinished=
        printf '%s\n' "$output"
    fi
}

main() {
    export LC_ALL=C
    umask 077
    runner='' timer='' container='' needed_root='' untested='' work=/tmp/gdsdoctor.XXXXXXXX
    counting_was_off='' test_dir='' left_behind='' unfinished=''
    host=$(uname -n | sed 's/[^A-Za-z0-9._-]/_/g')
    eval "$FIND_TOOLS"
    read_options "$@"
    detach=$(command -v setsid)
    kube=kubectl
    if command -v oc >/dev/null; then kube=oc; fi
    [ -z "$pods" ] || [ -n "$dry_run" ] || command -v "$kube" >/dev/null || die "--pod needs oc or kubectl"
    [ -n "$dry_run" ] || start_bundle
    if [ -n "$with_node" ]; then
        folder=${scope%%/*}
        machine_probes
        [ -z "$prove_dir" ] || prove
    fi
    [ -z "$pods" ] || collect_cluster
    [ -n "$dry_run" ] || finish_bundle
    [ -z "$untested" ] || exit 3
}

main "$@"

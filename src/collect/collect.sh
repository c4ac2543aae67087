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
  --prove DIR            write and read 64 MiB in DIR with gdsio, with fallback off; repeatable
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

# store FILE SCOPE SHOWN: appends a command and $work/out to a file, as a terminal would show them.
# The closing line tells empty output from output that was cut off.
store() {
    mkdir -p "$bundle/${1%/*}"
    {
        printf '$ %s\n' "$3"
        if [ "$(wc -c <"$work/out")" -gt "$MAX_BYTES" ]; then
            echo ...
            scrub "$3" <"$work/out" | tail -c "$MAX_BYTES" | sed 1d
        else
            scrub "$3" <"$work/out"
        fi
        printf '$ # exit status %s\n' "$status"
    } >>"$bundle/$1" || die "cannot write in $work"
    printf '%s\t%s\t%s\t%s\n' "$1" "$2" "$status" "$3" >>"$bundle/manifest.tsv"
}

# record FILE SCOPE SHOWN PROGRAM ARGUMENT...: runs a command and stores it.
record() {
    record_file=$1 record_scope=$2 shown=$3 status=0
    shift 3
    if [ -n "$dry_run" ]; then
        printf '%s\n' "$shown"
        return
    fi
    [ -n "$quiet" ] || printf '%s: %.70s\n' "${record_file%/*}" "${shown#env * CUFILE_LOGGING_LEVEL=INFO }" >&3
    limited "$@"
    case $shown in gdscheck*) set_log_aside ;; esac
    store "$record_file" "$record_scope" "$shown"
    [ "$status" != 124 ] || say "gdsdoctor: timed out after $limit s: $shown"
}

# ---- Dead mounts

# responds DIRECTORY: whether a look-up in it returns in time. It looks for a name that no cache
# can hold, and starts nothing from PATH, which may be on the same mount.
responds() {
    (unset LD_LIBRARY_PATH && exec /bin/sleep $((limit < 10 ? limit : 10))) >/dev/null 3>&- &
    timer=$!
    { [ -e "$1/.gdsdoctor-$$" ]; kill -KILL "$timer"; } </dev/null >/dev/null 3>&- &
    looker=$!
    if wait "$timer"; then
        kill -KILL "$looker"
        say "gdsdoctor: $1 does not respond, and is left out"
        looker=
    fi
    timer=
    [ -n "$looker" ]
} 2>/dev/null

# absolute PATH: sets $path to one that holds in any directory.
absolute() { case $1 in /*) path=$1 ;; *) path=${start%/}/$1 ;; esac; }

# responding LIST: sets $kept to the directories of a search path that respond.
responding() {
    kept='' rest=$1:
    while [ -n "$rest" ]; do
        absolute "${rest%%:*}"
        rest=${rest#*:}
        if responds "$path"; then kept=${kept:+$kept:}$path; fi
    done
}

# A shell hangs as it starts in a directory on a dead mount, and so does any search of a path that
# has one. Every command would then wait for its limit, and the bundle would hold nothing.
avoid_dead_mounts() {
    responds "$start" || { lost_start=yes && leave_directory; }
    if responds /usr/local; then eval "$FIND_TOOLS"; fi
    responding "$PATH" && PATH=$kept
    [ -z "${LD_LIBRARY_PATH-}" ] || { responding "$LD_LIBRARY_PATH" && LD_LIBRARY_PATH=$kept; }
    absolute "${TMPDIR:-/tmp}"
    for temporary in "$path" /tmp /dev/shm; do responds "$temporary" && return; done
    die "no temporary directory responds; name one with TMPDIR"
}

leave_directory() { cd / && unset OLDPWD; }

# ---- A node or a container

FIND_TOOLS='for d in /usr/local/cuda /usr/local/cuda-*; do d=$d/gds/tools; PATH=$PATH:$d; done
    for d in /usr/sbin /sbin; do PATH=$PATH:$d; done'
# gdscheck gets a log of its own, which is printed after its output. In the application's log its
# run would be the latest, and would make that of the application look like history.
LOG_MARK=gdsdoctor-log-follows
OWN_LOG='t=$(mktemp -d 2>/dev/null) && export CUFILE_LOGFILE_PATH="$t/log" &&
    trap "echo '$LOG_MARK'; cat \"\$t/log\" 2>/dev/null; rm -rf \"\$t\"" EXIT'
# Ending oc or kubectl does not end what it started in the container.
SELF_LIMITED='if timeout -s KILL 9 true 2>/dev/null; then timeout -s KILL "$1" sh -c "$2"; else sh -c "$2"; fi'

enter_machine() {
    scope=${named_scope:-node/$host} container=
    folder=${scope%%/*}
}

probe() {
    probe_file=$folder/$1.txt setup=
    case $2/$scope in everywhere/* | node/node/*) ;; *) return ;; esac
    case $4 in gdscheck*) setup="$OWN_LOG;" ;; esac
    if [ -z "$container" ]; then
        # The application's log is not in the directory that this script fled to.
        case $lost_start/$4 in yes/*cufile.log*) setup="cd $(quote "$start") && " ;; esac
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
    if [ -z "$dry_run" ] && [ -s "$work/log" ]; then
        cat "$work/log" >"$work/out" && : >"$work/log" && status=0
        store "$folder/gdscheck-log.txt" "$scope" 'cat @GDSCHECK_LOG@'
    fi
}

# Moves what follows the mark in $work/out to $work/log. A note from oc or kubectl on how the
# command ended may come last, and stays.
set_log_aside() {
    awk -v mark="$LOG_MARK" -v aside="$work/log" '
        !seen && (at = index($0, mark)) { seen = 1; if (at > 1) print substr($0, 1, at - 1); next }
        seen && !/^command terminated/ { print >aside; next }
        { print }' "$work/out" >"$work/rest" && cat "$work/rest" >"$work/out"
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

step() { record "$proof.txt" "$scope" "$(quote "$@")" "$@"; }

# with_config LOG PROGRAM ARGUMENT...
# Up to libcufile 1.14, CUFILE_ALLOW_COMPAT_MODE=true would turn fallback on again.
with_config() {
    log=$1
    shift
    step env -u CUFILE_ALLOW_COMPAT_MODE "CUFILE_ENV_PATH_JSON=$work/strict.json" \
        "CUFILE_LOGFILE_PATH=$work/$log" CUFILE_LOGGING_LEVEL=INFO "$@"
}

not_tested() {
    say "gdsdoctor: $*"
    untested=yes
}

write_strict_config() {
    absolute "${CUFILE_ENV_PATH_JSON:-/etc/cufile.json}"
    limited sh -c 'if [ -e "$1" ]; then cat -- "$1"; else echo "{}"; fi' sh "$path"
    [ "$status" = 0 ] || { not_tested "cannot read $path, so nothing was tested" && return 1; }
    awk "$STRICT_CONFIG" <"$work/out" >"$work/strict.json" || die "cannot write in $work"
}

# make_scratch DIRECTORY: sets $scratch to a new directory in it.
make_scratch() {
    scratch=${1%/}/gdsdoctor-$host-${work##*.}
    # mkdir fails where the name is taken, so all that is inside is this run's own.
    [ -n "$dry_run" ] || test_dir=$scratch
    step mkdir "$scratch"
    if [ "$status" != 0 ]; then
        [ "$status" = 124 ] || test_dir=
        not_tested "cannot make a directory in $1, so it was not tested"
        return 1
    fi
    [ -z "$dry_run" ] || return 0
    # The report finds the mount by the file's path, which a symbolic link would hide.
    limited sh -c 'cd -P "$1" && pwd -P' sh "$scratch"
    if [ "$status" = 0 ] && IFS= read -r path <"$work/out" && [ "${path##*/}" = "${scratch##*/}" ]; then
        scratch=$path
    fi
}

start_counting() {
    if [ -n "$dry_run" ]; then
        printf '%s\n' "echo 1 > $COUNTING"
    elif [ "$(cat "$COUNTING" 2>/dev/null)" = 0 ]; then
        counting_was_off=yes
        if { echo 1 >"$COUNTING"; } 2>/dev/null; then
            printf '$ echo 1 > %s\n' "$COUNTING" >>"$bundle/$proof.txt"
        else
            counting_was_off='' needed_root="${needed_root% nvidia-fs-counters} nvidia-fs-counters"
        fi
    fi
}

# prove DIRECTORY SUFFIX: one whole test, in files of its own.
prove() {
    proof=$folder/prove$2 test_log=cufile$2.log moved=$dry_run
    make_scratch "$1" || return 0
    start_counting
    with_config gdscheck.log gdscheck -p
    step cat "$COUNTERS"
    for direction in 1 0; do
        with_config "$test_log" gdsio -f "$scratch/test.bin" -d "$gpu" -w 1 -s 64M -i 1M -x 0 -I "$direction"
        gdsio_status=$status
        # gdsio can exit 0 after a failure, and release 1.7 then prints a negative rate.
        [ -n "$moved" ] || moved=$(sed -n '/DataSetSize: *[1-9].*Throughput: *[0-9]/p' "$work/out")
        step cat "$COUNTERS"
        [ "$gdsio_status" = 0 ] || break
    done
    case $gdsio_status in
        126 | 127) not_tested "gdsio cannot be run; give its directory with --tools" ;;
        *) [ -n "$moved" ] || not_tested "gdsio completed no I/O in $1; the archive has its output" ;;
    esac
    record "$proof-log.txt" "$scope" "$(quote cat "$work/$test_log")" cat "$work/$test_log"
    [ -z "$dry_run" ] || printf '%s\n' "echo 0 > $COUNTING  # if it was 0" "$(quote rm "$scratch/test.bin")" "$(quote rmdir "$scratch")"
}

prove_all() {
    # A test can be what stalls the mount that this script was started on.
    leave_directory
    [ -n "$dry_run" ] || write_strict_config || return 0
    count=0 suffix=
    while [ -n "$prove_dirs" ]; do
        prove "${prove_dirs%%"$NEWLINE"*}" "$suffix"
        undo_proof
        prove_dirs=${prove_dirs#*"$NEWLINE"} count=$((count + 1))
        suffix=-$((count + 1))
    done
}

undo_proof() {
    if [ -n "$counting_was_off" ]; then
        echo 0 >"$COUNTING"
        counting_was_off=
    fi
    if [ -n "$test_dir" ]; then
        limited sh -c '[ ! -d "$1" ] || { rm -f "$1/test.bin" && rmdir "$1"; }' sh "$test_dir"
        [ "$status" = 0 ] || left_behind="$left_behind $test_dir"
        test_dir=
    fi
}

clean_up() {
    trap '' HUP INT QUIT PIPE TERM
    stop
    undo_proof
    [ -z "$unfinished" ] || rm -f -- "$unfinished"
    rm -rf "$work"
    [ -z "$left_behind" ] || say "gdsdoctor: could not remove$left_behind; please remove it"
}

# ---- Options, and the archive

NEWLINE='
'

read_options() {
    output='' pods='' with_node='' prove_dirs='' gpu=0 named_scope='' limit=60 dry_run='' quiet=''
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
            --prove) absolute "$1" && prove_dirs=$prove_dirs$path$NEWLINE ;;
            --tools) PATH=$1:$PATH ;;
            --gpu) case $1 in *[!0-9]*) die "--gpu needs a number" ;; *) gpu=$1 ;; esac ;;
            --timeout) case $1 in 0* | *[!0-9]* | ??????*) die "--timeout needs 1 to 99999 seconds" ;; *) limit=$1 ;; esac ;;
            --scope)
                case $1 in
                    *[!A-Za-z0-9_./-]*) die "--scope holds a character that no name has" ;;
                    node/*/* | container/*/* | pod/*/*/*/*) die "--scope has too many parts" ;;
                    node/?* | container/?* | pod/?*/?*) named_scope=$1 ;;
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
    [ -n "$pods" ] && [ -z "$prove_dirs" ] || with_node=yes
}

# Sets $output to the archive's path as it is printed, and $archive to the same from any directory.
choose_archive() {
    if [ -z "$output" ] && [ -n "$lost_start" ]; then output=$temporary; fi
    absolute "${output:=.}"
    if ! responds "$(dirname -- "$path")" || ! responds "$path"; then
        die "cannot write $output; choose another place with -o"
    fi
    [ ! -d "$path" ] || output=${output%/}/$title.tar.gz
    absolute "$output" && archive=$path
    if [ -e "$archive" ] || [ -L "$archive" ]; then die "$output already exists"; fi
    [ -w "$(dirname -- "$archive")" ] || die "cannot write $output; choose another place with -o"
}

start_bundle() {
    title=gdsdoctor-$host-$(date -u +%Y%m%d%H%M%S)
    [ "$output" = - ] || choose_archive
    work=$(mktemp -d "$temporary/gdsdoctor.XXXXXXXX") || die "cannot make a temporary directory"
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
        (set -C && : >"$archive") || die "cannot create $output"
        unfinished=$archive
        cat "$work/archive.tar.gz" >"$archive" || die "cannot write $output"
        unfinished=
        printf '%s\n' "$output"
    fi
}

main() {
    export LC_ALL=C
    umask 077
    runner='' timer='' container='' needed_root='' untested='' work=/tmp/gdsdoctor.XXXXXXXX
    counting_was_off='' test_dir='' left_behind='' unfinished='' start=${PWD:-/} lost_start=''
    read_options "$@"
    avoid_dead_mounts
    host=$(uname -n | sed 's/[^A-Za-z0-9._-]/_/g')
    detach=$(command -v setsid)
    kube=kubectl
    if command -v oc >/dev/null; then kube=oc; fi
    [ -z "$pods" ] || [ -n "$dry_run" ] || command -v "$kube" >/dev/null || die "--pod needs oc or kubectl"
    [ -n "$dry_run" ] || start_bundle
    [ -z "$with_node" ] || { enter_machine && machine_probes; }
    [ -z "$pods" ] || collect_cluster
    [ -z "$prove_dirs" ] || { enter_machine && prove_all; }
    [ -n "$dry_run" ] || finish_bundle
    [ -z "$untested" ] || exit 3
}

main "$@"

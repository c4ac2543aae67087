# shellcheck shell=bash
# Generates the inputs of bench.sh, which sources this in its working folder with these set.
: "${root:?}" "${work:?}" "${sos?}"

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

# busy_log WHAT COUNT: a cufile.log with that many refused files in different folders, errors that no
# message describes, or dumps of clean statistics. A process logs twenty lines, or one dump.
busy_log() {
    awk -v what="$1" -v count="$2" '
    function letters(n) { return (n >= 26 ? letters(int(n / 26)) : "") sprintf("%c", 97 + n % 26) }
    { gsub(/posix=8/, "posix=0"); gsub(/err=1/, "err=0"); gsub(/err = 1/, "err = 0"); dump = dump "\n" $0 }
    END {
        for (n = 0; n < count; n++) {
            s = what == "statistics" ? 5 * n : int(n / 500)
            pid = 7000 + (what == "statistics" ? n : int(n / 20))
            if (what == "statistics") text = "INFO   cufio-stats:380" dump
            else if (what == "errors") text = "ERROR  cufio:90 the queue " letters(n) " is stuck"
            else text = "ERROR  cufio:311 cuFileHandleRegister error: GPUDirect Storage not supported on current file" \
                " filename :/mnt/corpus/" letters(n) "/shard.bin"
            printf " 09-11-2026 %02d:%02d:%02d:0 [pid=%d tid=%d] %s\n", s / 3600, s / 60 % 60, s % 60, pid, pid, text
        }
    }' "$root/tests/formats/gds-stats.txt"
}

# long_session WHAT COUNT: that many readings of the counters, or that many tests between two readings.
long_session() {
    awk -v what="$1" -v count="$2" '
    function reading(n) {
        print "root@ash-01:~# grep Reads /proc/driver/nvidia-fs/stats"
        print "Reads : n=" n " ok=" n " err=0 readMiB=" n " io_state_err=0"
    }
    BEGIN {
        reading(100000)
        for (n = 1; n <= count; n++) {
            if (what == "tests") {
                print "root@ash-01:~# gdsio -f /mnt/corpus/part" n " -d 0 -w 1 -s 8M -i 1M -x 0 -I 0"
                print "IoType: READ XferType: GPUD Threads: 1 DataSetSize: 8192/8192(KiB) IOSize: 1024(KiB) Throughput: 5.2 GiB/sec"
            }
            if (what == "readings" || n == count) reading(100000 + 8 * n)
        }
    }'
}

# odd_log WHAT COUNT: a log of that many hosts or pods with an error, short lines, or turns of a loop.
odd_log() {
    awk -v what="$1" -v count="$2" '
    function reading(n) { print "Reads : n=" 8 * n " ok=" 8 * n " err=0 readMiB=" 8 * n " io_state_err=0" }
    function result(n) {
        print "IoType: READ XferType: GPUD Threads: 1 DataSetSize: 8192/8192(KiB) IOSize: 1024(KiB) Throughput: 5." n " GiB/sec"
    }
    function refusal(n) {
        print " 09-11-2026 10:00:00:0 [pid=" 7000 + n " tid=1] ERROR  cufio:311 cuFileHandleRegister error: " \
            "GPUDirect Storage not supported on current file filename :/mnt/corpus/part" n "/shard.bin"
    }
    BEGIN {
        for (n = 0; n < count; n++) {
            if (what == "hosts") print "Nov  9 10:00:00 fir-" n " kernel: nvidia-fs:nvfs_pin_gpu_pages:1292 Error ret -12"
            else if (what == "writers") { printf "[pod/train-%d/main] ", n; refusal(n) }
            else if (what == "dots") { if (n) print "."; else refusal(n) }
            else if (what == "results") result(n)
            else if (what == "watches") reading(n)
            else if (what == "steps") { print "+ ./reader part" n; refusal(n) }
            else if (what == "fetches") { print "+ kubectl logs train-" n; refusal(0) }
            else if (what == "changes") { print "+ modprobe nvidia_fs"; print "+ ./reader"; refusal(n) }
            else if (what == "turns" || what == "folders") {
                print "+ gdsio -f /mnt/corpus/" (what == "folders" ? n "/" : "") "part -d 0 -w 1 -s 8M -i 1M -x 0 -I 0"; result(n)
                print "+ grep Reads /proc/driver/nvidia-fs/stats"; reading(n)
            }
        }
    }'
}

# kubelet_mounts COUNT EVERY: a mountinfo of that many pods, of which every EVERYth has an NFS volume.
kubelet_mounts() {
    awk -v count="$1" -v every="$2" 'BEGIN {
        for (n = 1; n <= count; n++) {
            printf "%d 29 0:%d / /var/lib/kubelet/pods/%08d-0000-4000-8000-000000000000/volumes/", 200 + n, 200 + n, n
            if (n % every) print "kubernetes.io~secret/token rw - tmpfs tmpfs rw"
            else print "kubernetes.io~nfs/set-" n " rw - nfs filer:/vol/set-" n " rw,vers=3,proto=rdma,port=20049,addr=192.0.2.9"
        }
    }'
}

# claiming_pods COUNT: the pods, claims and volumes that go with `kubelet_mounts COUNT 1`.
claiming_pods() {
    for n in $(seq "$1"); do
        cat <<END
---
apiVersion: v1
kind: Pod
metadata: {name: job$n, namespace: ml, uid: $(printf %08d "$n")-0000-4000-8000-000000000000}
spec:
  nodeName: ash-01
  volumes: [{name: data, persistentVolumeClaim: {claimName: set-$n}}]
  containers:
  - {name: main, resources: {limits: {nvidia.com/gpu: 1}}, volumeMounts: [{name: data, mountPath: /data}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: set-$n, namespace: ml}
spec: {volumeName: set-$n}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: set-$n}
spec: {mountOptions: [proto=rdma], nfs: {server: filer, path: /vol/set-$n}}
END
    done
}

# scaled WHAT COUNT: an archive with that many of something that a site has many of.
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
    servers)
        # Mounts on TCP, each of a server of its own and with its line in fstab. One server is silent.
        awk -v count="$2" 'BEGIN {
            print "root@ash-01:~# mount -t nfs"
            for (n = 0; n < count; n++)
                printf "nas%d:/set on /set%d type nfs (rw,vers=3,hard,proto=tcp,addr=10.9.%d.%d)\n", n, n, n / 250, n % 250 + 1
            print "root@ash-01:~# dmesg\n[  900.000000] nfs: server nas1 not responding, still trying"
            print "root@ash-01:~# cat /etc/fstab"
            for (n = 0; n < count; n++) printf "nas%d:/set /set%d nfs vers=3,proto=rdma,port=20049 0 0\n", n, n
        }' >"$folder/mounts.txt"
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
    refusals | errors | statistics)
        busy_log "$1" "$2" >"$folder/cufile.log"
        ;;
    hosts | writers | dots | results | watches | steps | fetches | changes | turns | folders)
        odd_log "$1" "$2" >"$folder/job.log"
        ;;
    visits)
        # One transcript of that many nodes.
        awk -v count="$2" '{ lines[NR] = $0 } END { for (n = 0; n < count; n++) for (at = 1; at <= NR; at++) {
            line = lines[at]; sub(/ash-01/, "fir-" n, line); print line
        } }' "$root/samples/fleet/ash-01/session.txt" >"$folder/session.txt"
        ;;
    snapshots)
        awk -v count="$2" -v folder="$folder" 'BEGIN { for (n = 0; n < count; n++) {
            file = folder "/dmesg-" n ".txt"
            print "[ " n ".000000] nvidia-fs:nvfs_pin_gpu_pages:1292 Error ret -12" >file; close(file)
        } }'
        ;;
    logs)
        busy_log refusals "$2" | awk -v folder="$folder" '{
            sub(/pid=[0-9]+/, "pid=" 7000 + NR); file = folder "/cufile_" 7000 + NR ".log"; print >file; close(file)
        }'
        ;;
    readings | tests)
        long_session "$1" "$2" >>"$folder/session.txt"
        ;;
    volumes)
        # Pods that each have a claim, a volume and a mount on the node.
        kubelet_mounts "$2" 1 >"$folder/mountinfo"
        claiming_pods "$2" >"$folder/objects.yaml"
        ;;
    kubelets)
        for host in $(seq -f 'ash-%04g' "$2"); do
            mkdir "$folder/$host"
            cp "$root/samples/silent-fallback/gdscheck.txt" "$folder/$host/"
            kubelet_mounts 300 30 >"$folder/$host/mountinfo"
        done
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

# Each dimension, with the smaller count and the MiB that ten times as many may take.
scales=(
    pods:100:256 volumes:100:256 kubelets:100:256 mounts:50:64 servers:500:256 pci:200:64 members:2000:64
    logs:2000:128 readings:2000:128 tests:2000:128 refusals:2000:64 errors:20000:64 statistics:1000:64
    hosts:2000:64 writers:400:64 dots:500000:64 results:40000:64 watches:40000:64 steps:10000:64 turns:10000:64
    fetches:10000:64 changes:10000:64 folders:10000:64 snapshots:1000:128 visits:400:512
)
echo "Generating the inputs in $work" >&2
make_sos
if [ ! -e generated ]; then
    for kind in cufile syslog trace; do log $kind 500000000 >$kind.log; done
    tar -czf trace.tar.gz trace.log
    make_nodes
    for scale in "${scales[@]}"; do
        IFS=: read -r what count _ <<<"$scale"
        scaled "$what" "$count"
        scaled "$what" "${count}0"
    done
    rm -rf small
    cp -r "$root/samples/proven-node" small
    touch generated
fi

#!/bin/sh
# Gives hostile inputs to a binary under a 1 GiB memory cap. Each must end in time, with a message
# that names the cause. Usage: scripts/check-limits.sh target/release/gdsdoctor
set -u
binary=$(realpath "${1:?give the path of a gdsdoctor binary}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 2
failed=0

# check NAME MESSAGE ARGUMENT...
check() {
    name=$1 message=$2
    shift 2
    start=$(date +%s)
    prlimit --data=1073741824 timeout 60 "$binary" analyze "$@" >out 2>&1 </dev/null
    status=$?
    if [ "$status" -le 3 ] && tr -s '\n │' ' ' <out | grep -Eq "$message" && ! grep -q elsewhere out; then
        echo "ok      $name ($(($(date +%s) - start)) s)"
    else
        echo "FAILED  $name: exit $status"
        tail -n 12 out
        failed=1
    fi
}

# bundle NAME: a folder with one good file, which the bad ones must not cost.
bundle() {
    mkdir "$1"
    echo 'filer:/a on /mnt/a type nfs (rw,vers=3,proto=tcp)' >"$1/mounts"
}

bundle bomb
head -c 64M /dev/zero | tr '\0' '\n' | bzip2 >piece
for _ in $(seq 200); do cat piece; done >bomb/log.bz2
check "decompression bomb" "2,000 times" bomb

bundle aliases
{
    printf 'apiVersion: v1\nkind: Pod\nk0: &k0 [x, x]\n'
    for n in $(seq 40); do echo "k$n: &k$n [*k$((n - 1)), *k$((n - 1)), *k$((n - 1))]"; done
} >aliases/pod.yaml
check "alias bomb" "alias" aliases

bundle dictionary
echo text | xz --lzma2=dict=1536MiB,mf=hc3 >dictionary/log.xz
check "huge xz dictionary" "memory|dictionary" dictionary

bundle deep
{
    printf '{"apiVersion": "v1", "kind": "Pod", "spec": '
    head -c 200000 /dev/zero | tr '\0' '['
} >deep/pod.json
check "deep JSON" "nest|deep" deep

bundle nest
echo text >inner
for _ in $(seq 30); do tar -cf outer inner && mv outer inner; done
mv inner nest/nest.tar
check "deep archives" "nest|deep" nest

bundle line
head -c 64M /dev/zero | tr '\0' x | gzip -1 >piece
for _ in $(seq 32); do cat piece; done >line/cufile.log.gz
check "a 2 GB line" "longer than" line

bundle links
echo 'filer:/b on /elsewhere type nfs (rw,vers=3,proto=tcp)' >outside
ln -s loop links/loop
ln -s . links/self
ln -s ../outside links/escape
mkfifo links/fifo
ln -s /dev/zero links/zero
check "links and a FIFO" "/mnt/a" links

(cd links && tar -Pcf ../climb.tar ../links/mounts)
check "a ../ member" "/mnt/a" climb.tar

mkdir rules
cat >rules/spin.yaml <<'RULE'
id: spin
title: Spin
severity: info
when: [scope.collected]
message: "{% for a in range(9999) %}{% for b in range(9999) %}{% for c in range(9999) %}{% endfor %}{% endfor %}{% endfor %}"
why: It never ends.
RULE
check "a rule that loops" "spin.yaml" links/mounts --rules rules
check "-o onto an input" "would be overwritten" links/mounts -o links/mounts
exit "$failed"

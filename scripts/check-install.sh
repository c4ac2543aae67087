#!/usr/bin/env bash
# Installs what dist.sh built, and the last commit by its git URL, each in an empty place, and has each
# diagnose a sample. The crate and the commit are built without optimisation, which takes a tenth of the time.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
target=$(cd "$root" && realpath -m "${CARGO_TARGET_DIR:-target}")
dist=$target/dist
[ -f "$dist/SHA256SUMS" ] || { echo "check-install.sh: run scripts/dist.sh first" >&2 && exit 2; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$root/samples/silent-fallback" case

# diagnoses WHAT COMMAND...: the command must find the sample's fault, and exit 1 for it.
diagnoses() {
    local status=0
    env -i "${@:2}" analyze case >report.md 2>errors.txt || status=$?
    if [ $status != 1 ] || ! grep -q 'BLOCKED on node ash-02' report.md; then
        echo "check-install.sh: $1 did not diagnose the sample (exit $status): $(cat errors.txt)" >&2
        exit 1
    fi
    echo "ok: $1"
}

(cd "$dist" && sha256sum --check --quiet SHA256SUMS)

mkdir archive
tar -xzf "$dist"/gdsdoctor-*-linux.tar.gz -C archive --strip-components 1
grep -q '^\.TH' archive/share/man/man1/gdsdoctor.1
bash -n archive/share/bash-completion/completions/gdsdoctor
grep -q '^======== minijinja ' archive/share/doc/gdsdoctor/LICENSE-THIRD-PARTY
diagnoses "the archive" archive/bin/gdsdoctor
# A root with no library in it shows that the binary is static.
cp -r case archive/
diagnoses "the archive, alone in a root" "$(command -v unshare)" --map-root-user --root=archive /bin/gdsdoctor

python3 -m venv wheel
wheel/bin/pip install --quiet --disable-pip-version-check --no-index --find-links "$dist" --only-binary :all: gdsdoctor
test -s "$(find wheel -name LICENSE-THIRD-PARTY)"
diagnoses "the wheel" wheel/bin/gdsdoctor

mkdir source
tar -xzmf "$dist"/gdsdoctor-*.crate -C source --strip-components 1
cargo install --locked --debug --quiet --target-dir "$target" --root crate --path source
diagnoses "the crate" crate/bin/gdsdoctor

cargo install --locked --debug --quiet --target-dir "$target" --root commit --git "file://$root" gdsdoctor
diagnoses "the git URL" commit/bin/gdsdoctor

#!/usr/bin/env bash
# Builds the downloads for this machine's architecture into target/dist: an archive with a static Linux
# binary, its man page and completions, a Python wheel of the same binary, the crate, and their checksums.
# Needs Rust, the static C library (Debian's libc6-dev) and Python with venv. It installs maturin under target.
set -euo pipefail
cd "$(dirname "$0")/.."

triple=$(rustc --print host-tuple)
[[ $triple = *-linux-* ]] || { echo "dist.sh: the downloads are built on Linux, and this is $triple" >&2 && exit 2; }
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
version=$(cargo pkgid | sed 's/.*[#@]//')
name=gdsdoctor-$version-${triple%%-*}-linux
dist=$target/dist
rm -rf "$dist"
mkdir -p "$dist/$name"/{bin,share/{man/man1,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}}

if [ ! -x "$target/maturin/bin/maturin" ]; then
    python3 -m venv --clear "$target/maturin"
    "$target/maturin/bin/pip" install --quiet --disable-pip-version-check 'maturin>=1.13,<2'
fi
# maturin puts each file at the top whose name starts with LICENSE into the wheel.
trap 'rm -f LICENSE-THIRD-PARTY' EXIT
scripts/notices.sh >LICENSE-THIRD-PARTY
# With --target the flags spare build scripts and macros, which cannot be static.
# Messages of panics would otherwise name this machine's folders.
RUSTFLAGS="-C target-feature=+crt-static --remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=crates" \
    "$target/maturin/bin/maturin" build --release --target "$triple" --out "$dist" --compatibility manylinux2014

binary=$dist/$name/bin/gdsdoctor share=$dist/$name/share
cp "$target/$triple/release/gdsdoctor" "$binary"
"$binary" generate man >"$share/man/man1/gdsdoctor.1"
"$binary" generate completions bash >"$share/bash-completion/completions/gdsdoctor"
"$binary" generate completions zsh >"$share/zsh/site-functions/_gdsdoctor"
"$binary" generate completions fish >"$share/fish/vendor_completions.d/gdsdoctor.fish"
mkdir -p "$share/doc/gdsdoctor"
cp -r LICENSE LICENSE-THIRD-PARTY README.md docs examples rules samples "$share/doc/gdsdoctor/"
tar -C "$dist" --sort=name --owner=0 --group=0 --numeric-owner -czf "$dist/$name.tar.gz" "$name"
rm -r "${dist:?}/$name"

cargo package --locked --allow-dirty --no-verify --quiet
cp "$target/package/gdsdoctor-$version.crate" "$dist/"
(cd "$dist" && sha256sum gdsdoctor-* | tee SHA256SUMS)

#!/usr/bin/env bash
# Prints the licences and notices of the code by others that is linked into the binary.
set -euo pipefail
cd "$(dirname "$0")/.."
shopt -s nullglob nocaseglob

cat <<'END'
The gdsdoctor binary holds the crates below, each under the licence that follows its name.
It also holds Rust's standard library (MIT OR Apache-2.0). A static build holds the GNU C Library
(LGPL-2.1-or-later, https://www.gnu.org/software/libc/), and scripts/dist.sh in gdsdoctor's source
links it anew with any other build of that.
END

crates=$(cargo tree --locked --edges normal,no-proc-macro --prefix none --no-dedupe --format '{p} {l}' | tail -n +2 | sort -u)
while read -r name version licence; do
    printf '\n======== %s %s: %s\n' "$name" "${version#v}" "$licence"
    # The same crate is there once for each registry that it came from.
    sources=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${version#v}"/.)
    [ ${#sources[@]} -gt 0 ] || { echo "notices.sh: the source of $name $version is not unpacked" >&2 && exit 2; }
    for file in "${sources[0]}"/{licen[cs]e*,licen[cs]es/*,copying*,copyright*,notice*}; do
        [ ! -f "$file" ] || printf '\n-------- %s\n%s\n' "${file##*/}" "$(cat "$file")"
    done
done <<<"$crates"

library=/usr/share/doc/libc6/copyright
[ ! -f $library ] || printf '\n======== GNU C Library\n\n%s\n' "$(cat $library)"

#!/usr/bin/env bash
# Makes a build's packages, and trains with each kind of base package alone.
#
#   packages.sh BUILD
set -euo pipefail
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
(umask 027 && cpack --config "$build/CPackConfig.cmake" -B packages)
printf 'x,y\n1,2\n3,4\n' >data.csv

fail() { echo "$*" >&2 && exit 1; }

tar --extract --file packages/graft-[0-9]*.tar.gz --one-top-level=tarball --strip-components=1
dpkg-deb --extract packages/graft_*.deb debian
for prefix in tarball debian/usr; do
  "$prefix/bin/graft" train data.csv --label y --model model.json --rounds 1
  [[ -f $prefix/share/doc/graft/NOTICE ]] || fail "$prefix has no notices"
  if find "$prefix/lib" -name '*.so' | grep -E 'cuda|hip|mpi'; then fail "$prefix holds the above"; fi
done
for package in packages/*.deb packages/*.tar.gz; do
  case $package in
    *.deb) dpkg-deb --contents "$package" ;;
    *) tar --list --verbose --file "$package" ;;
  esac
done >listing
if grep -Ev '^(d......r.x|[-l]......r)' listing; then fail "other users cannot read the above"; fi
dpkg-deb --info packages/graft_*.deb shlibs | grep '^libgraft 1 graft' || fail "no shlibs file names libgraft"
if dpkg-deb --field packages/graft_*.deb Depends | grep -Ei 'cuda|hip|mpi'; then
  fail "the base package needs the above"
fi
if find tarball -type f \( -name '*.so*' -o -name graft -executable \) -exec ldd {} + | grep '=>' |
  grep -Ev "=> $work|lib(c|m|z|gcc_s|stdc\+\+)\.so"; then
  fail "the tarball lacks the libraries above"
fi

# The other packages hold the other plugins, and nothing else.
for package in packages/graft-[a-z]*.deb; do
  [[ -f $package ]] || continue
  if dpkg-deb --contents "$package" | grep -Ev '/$|/lib/graft/plugins/|copyright$'; then fail "in $package"; fi
  dpkg-deb --extract "$package" debian
done
diff <(ls "$build/lib/graft/plugins") <(ls debian/usr/lib/graft/plugins)

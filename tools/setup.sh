# shellcheck shell=bash
# What the scripts share: messages, installing packages, and building. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf '\n== %s\n' "$*" >&2; }

fail() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# Prints the comment that opens the script, and ends it.
usage() {
  sed -n '2,/^set /s/^# \?//p' "$0"
  exit
}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# Prints the names of the installed packages that match a pattern.
installed() {
  { dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$1" 2>/dev/null || true; } |
    sed -n 's/^installed //p'
}

# Installs those of the packages that are missing. PACKAGE:PROGRAM is not missing if the program is
# on the PATH, wherever it came from.
install_missing() {
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian or Ubuntu. Going on as if these were installed: ${*%%:*}"
    return
  fi
  local item missing=()
  for item in "$@"; do
    if [[ $item == *:* ]] && command -v "${item#*:}" >/dev/null; then continue; fi
    [[ -n $(installed "${item%%:*}") ]] || missing+=("${item%%:*}")
  done
  ((${#missing[@]} > 0)) || return 0

  ((EUID == 0)) || command -v sudo >/dev/null ||
    fail "there is no sudo. As root: apt-get install ${missing[*]}"
  say "Installing the missing packages: ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends --no-remove "${missing[@]}"
}

# Likewise, for packages that only some releases have: all of them, or none.
install_if_offered() {
  local package
  for package in "$@"; do
    [[ -z $(installed "$package") ]] || continue
    if command -v apt-get >/dev/null && as_root apt-get update -qq &&
      apt-get install --simulate --no-install-recommends "$@" >/dev/null 2>&1; then
      install_missing "$@"
    else
      say "Going on without these, which cannot be installed here: $*"
    fi
    return
  done
}

# Boost's releases conflict, so this names the one that is installed, or else the default one.
boost_package() {
  local release
  release=$(installed 'libboost1.*-dev' | sed -n 's/^libboost\(1\.[0-9]*\)-dev$/\1/p' | tail -n 1)
  echo "libboost-program-options$release-dev"
}

# Makes the Python environment build/venv, with the packages of a requirements file.
python_environment() {
  install_missing python3-dev python3-venv
  [[ -x $root/build/venv/bin/pip ]] || python3 -m venv "$root/build/venv"
  "$root/build/venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$1"
}

# Builds a preset of CMakePresets.json. Further arguments are packages that it also needs.
build() {
  local preset=$1
  shift
  install_missing g++:g++ cmake:cmake ninja-build:ninja ccache:ccache "$(boost_package)" \
    libtbb-dev libhwy-dev libfmt-dev rapidjson-dev libxxhash-dev zlib1g-dev libdlpack-dev "$@"
  say "Building"
  (cd "$root" && cmake --preset "$preset" && cmake --build --preset "$preset")
}

# shellcheck shell=bash
# What the scripts share: installing packages and building. They write to standard error only.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

# install_packages NAME... installs those of the Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This system has no Debian packages. Taking it that it has the likes of: $*" >&2
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat='${Package}:${db:Status-Status}\n' "$@" 2>/dev/null) ||
    true
  for package; do
    grep -qxF "$package:installed" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing, and there is no sudo. Run as root: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing${as_root:+ through sudo}: ${missing[*]}" >&2
  # One unreachable source of packages need not stop the installation.
  "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# configure FOLDER [CMAKE OPTION...] readies a build folder, and keeps the settings of a ready one.
configure() {
  local folder=$root/$1
  shift
  install_packages g++ cmake ninja-build flex libfl-dev bison llvm-19-dev zlib1g-dev libzstd-dev \
    libtbb-dev libboost-dev libfmt-dev libcli11-dev nlohmann-json3-dev libpugixml-dev doctest-dev \
    libedit-dev libopenmpi-dev libgraphviz-dev libjs-d3 python3
  [[ -f $folder/build.ninja || -f $folder/Makefile ]] ||
    cmake -S "$root" -B "$folder" -G Ninja "$@" >&2 </dev/null
}

# build FOLDER TARGET... is silent when all is up to date. Scripts that run at once take turns.
build() {
  local folder=$root/$1
  shift
  flock "$folder" cmake --build "$folder" --parallel "$(nproc)" --target "$@" </dev/null |
    sed -u -e '/^ninja: no work to do/d' -e '/Re-checking globbed directories/d' >&2
}

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
  local folder=$root/$1
  shift
  ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
}

# Debian's own interpreter, which is the one that sees Debian's Python packages.
python=/usr/bin/python3

# run_python MODULE ARGUMENT... builds the program, then runs a module of ours that drives it.
run_python() {
  install_packages time
  configure build
  build build cosmos ask
  PYTHONPATH=$root exec "$python" -P -m "$@"
}

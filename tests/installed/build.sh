#!/usr/bin/env bash
# Installs a build, moves the prefix, and builds against it from copies of the sources, as a
# stranger would. It works in BUILD/tests/installed/stranger, where installed_test.cc looks.
#
#   build.sh BUILD                   the examples, the host and a new plugin
#   build.sh BUILD --built-ins       each folder of plugins/, which takes minutes
#   build.sh BUILD --cpu-built-ins   the same, without the GPUs' compilers
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(cd "$1" && pwd)

rm -rf "$build/tests/installed/stranger"
mkdir "$build/tests/installed/stranger"
cd "$build/tests/installed/stranger"
cmake --install "$build" --prefix "$PWD/first" >/dev/null
mv first prefix

# make_project SOURCE BUILD [CMAKE_OPTION...]
make_project() {
  cmake -G Ninja -C ../settings.cmake -S "$1" -B "$2" -DCMAKE_PREFIX_PATH="$PWD/prefix" "${@:3}"
  cmake --build "$2" --parallel "$(nproc)"
}

if [[ ${2:-} == --*built-ins ]]; then
  options=()
  if [[ $2 == --cpu-built-ins ]]; then
    options=(-DGRAFT_CUDA=OFF -DGRAFT_HIP=OFF -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-Og)
    rm -f prefix/lib/graft/plugins/*.{cuda,hip}.so
  fi
  cp -r "$root/plugins" plugins
  mkdir own
  for folder in plugins/*/; do
    name=$(basename "$folder")
    # Those with no build file are source only, and a GPU's needs its compiler.
    [[ -f $folder/CMakeLists.txt ]] || continue
    [[ $name != @(cuda|hip) || -f prefix/lib/graft/plugins/backend.$name.so ]] || continue
    make_project "$folder" "built/$name" "${options[@]}"
    cp "built/$name"/*.so own
  done
  diff <(ls own) <(ls prefix/lib/graft/plugins)
  rm -r prefix/lib/graft/plugins
  prefix/bin/graft check-device cpu --plugin-dir own
  exit
fi

cp -r "$root/sdk/examples" sources
make_project sources examples
make_project sources/host host
prefix/bin/graft new-plugin tilted
make_project tilted built
ctest --test-dir built --output-on-failure

if command -v clang++-19 >/dev/null && [[ -d /usr/lib/llvm-19/include/c++/v1 ]]; then
  CC=clang-19 CXX=clang++-19 CXXFLAGS=-stdlib=libc++ \
    make_project sources libcxx -DGRAFT_CUDA=OFF -DGRAFT_HIP=OFF
fi

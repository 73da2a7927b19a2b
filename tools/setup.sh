# Shared by the scripts in tools/: installs environments and builds. It prints to standard error only.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
preset=${FAREFLOW_PRESET:-release}
build_dir=$root/build/$preset

fail() {
  echo "fareflow: $*" >&2
  exit 1
}

# Conda's compilers and MPI wrappers break under a path with a space, so environments live outside the clone.
cache=${FAREFLOW_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/fareflow}
if [[ $cache == *[[:space:]]* ]]; then cache=/var/tmp/fareflow-$UID; fi
(umask 077 && mkdir -p "$cache")
[[ -O $cache ]] || fail "$cache belongs to another user; set FAREFLOW_CACHE to a folder of yours"

# environment FILE: installs the environment that FILE describes, once, and prints its folder.
environment() {
  local file=$root/$1 prefix installer
  prefix=$cache/$(basename "$file" .yml)-$(grep -v '^ *#' "$file" | sha256sum | cut -c1-12)
  if [[ ! -e $prefix/.complete ]]; then
    installer=$(type -P micromamba || type -P mamba || type -P conda) ||
      fail "needs micromamba, mamba or conda on PATH. Micromamba is one file and needs no root:
  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
    (
      flock 9
      [[ ! -e $prefix/.complete ]] || exit 0
      echo "fareflow: installing $1 in $prefix" >&2
      rm -rf "$prefix"
      CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
        "$installer" env create --quiet --prefix "$prefix" --file "$file" </dev/null >&2 &&
        touch "$prefix/.complete"
    ) 9>"$prefix.lock" || fail "could not install $1"
  fi
  echo "$prefix"
}

toolchain=$(environment environment.yml) || exit 1
export PATH=$build_dir/bin:$toolchain/bin:$PATH
export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} CCACHE_BASEDIR=$root
# Two environments may have one compiler and other headers, in a folder that no command line names.
export CCACHE_NAMESPACE=${toolchain##*/}
# Containers often run as root, and a laptop may have fewer cores than the ranks asked for.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

# quietly CMD...: shows CMD's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || fail "$1 failed:"$'\n'"$output"
}

# echarts: fetches the chart library that reports embed, once, and prints its file.
echarts() {
  local version=6.1.0 checksum=b66b25aeb4df84e33199dc21694014d336d222cbd9deb0e5a7c14bd6aa0d0fd0
  local file=$cache/echarts-$version.min.js node
  if [[ ! -e $file ]]; then
    node=$(environment tools/environments/node.yml) || exit 1
    (
      scratch=$(mktemp -d "$cache/echarts-XXXXXX") && cd "$scratch" || exit 1
      trap 'rm -rf "$scratch"' EXIT
      PATH=$node/bin:$PATH quietly npm pack --ignore-scripts "echarts@$version"
      tar -xzOf "echarts-$version.tgz" package/dist/echarts.min.js >fetched
      [[ $(sha256sum <fetched) == "$checksum  -" ]] || fail "npm's ECharts $version has another checksum"
      mv fetched "$file"
    ) || fail "could not fetch ECharts $version; without npm, copy its dist/echarts.min.js to $file"
  fi
  echo "$file"
}

# build [TARGET...]: configures if the environment or the presets are new, then builds. One build runs at a time.
build() {
  mkdir -p "$build_dir"
  (
    flock 9
    charts=$(echarts) || exit 1
    stamp="$root $toolchain $charts $(sha256sum <"$root/CMakePresets.json")"
    if [[ $(cat "$build_dir/stamp" 2>/dev/null) != "$stamp" ]]; then
      echo "fareflow: building in $build_dir; the first time takes some minutes" >&2
      quietly cmake -S "$root" --preset "$preset" --fresh \
        -DCMAKE_C_COMPILER="$toolchain/bin/gcc" -DCMAKE_CXX_COMPILER="$toolchain/bin/g++" \
        -DCMAKE_PREFIX_PATH="$toolchain" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_LINKER_TYPE=MOLD \
        -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DFAREFLOW_ECHARTS="$charts"
      echo "$stamp" >"$build_dir/stamp"
    fi
    if [[ -t 2 ]]; then
      ninja -C "$build_dir" -j "$(nproc)" "$@" </dev/null >&2
    else
      quietly ninja -C "$build_dir" -j "$(nproc)" "$@"
    fi
  ) 9>"$build_dir/lock" || exit 1
}

# use_python: puts the Python of the tests and benchmarks on PATH, behind the toolchain's own programs.
use_python() {
  local prefix
  prefix=$(environment tools/environments/python.yml) || exit 1
  export PATH=$build_dir/bin:$toolchain/bin:$prefix/bin:$PATH
}

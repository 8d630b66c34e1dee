# shellcheck shell=bash
# What the scripts of this folder share. They all run from the project's root.
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
cuda=$(realpath -m "${SLIPSTREAM_CUDA_PATH:-$root/.tools/cuda}")
cd "$root" || exit

# shellcheck disable=SC2034
cuda_hint="That needs CUDA 12's ptxas: set SLIPSTREAM_CUDA_PATH to a CUDA 12 toolkit, or put \
micromamba on the path and run utils/setup.sh again."

have_cuda() { [[ -x $cuda/bin/ptxas ]]; }

# accept_only OPTION ARGUMENT...
accept_only() {
  if (($# > 2)) || [[ ${2-$1} != "$1" ]]; then
    echo "error: unknown arguments '${*:2}'; the only option is $1" >&2
    exit 2
  fi
}

# configure MAJOR DIR [OPTION...]
configure() {
  cmake -S . -B "$2" -G Ninja --log-level=WARNING -DLLVM_DIR="/usr/lib/llvm-$1/lib/cmake/llvm" \
    -DSLIPSTREAM_ENABLE_WERROR=ON -DSLIPSTREAM_CUDA_PATH="$cuda" "${@:3}"
}

# configure_with_clang DIR [OPTION...] uses clang 22 with GCC's library, against LLVM 19.
configure_with_clang() {
  configure 19 "$@" -DCMAKE_CXX_COMPILER=clang++-22 \
    -DCMAKE_CXX_FLAGS="--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"
}

# build MAJOR [TARGET] builds against that LLVM, in build/ for 19 and else in build-MAJOR/.
build() {
  local dir=build
  (($1 == 19)) || dir=build-$1
  configure "$1" "$dir" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
  # Without this, ccache does not cache files that use a precompiled header.
  CCACHE_SLOPPINESS=pch_defines,time_macros cmake --build "$dir" --target "${2:-all}"
}

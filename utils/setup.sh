#!/usr/bin/env bash
# Installs what Slipstream needs on Debian 12 with GCC 16 and CMake 4.4, builds it, and shows an example.
# With --dev, also installs LLVM 22 and the linters.
set -euo pipefail
source "$(dirname "$0")/common.sh"
accept_only --dev "$@"

packages=(ca-certificates ccache clang-19 clang-tools-19 libgtest-dev libomp-19-dev lld-19
  llvm-19-dev llvm-19-tools ninja-build python3 rocm-device-libs xz-utils)
if (($#)); then
  packages+=(clang-22 clang-format-22 clang-tidy-22 clang-tools-22 dpkg-dev file flang-22 git
    libclang-rt-22-dev liboffload-22-dev lld-22 llvm-22-dev llvm-22-tools shellcheck)
fi
sudo=()
((EUID == 0)) || sudo=(sudo)
"${sudo[@]}" apt-get update -qq
"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
  "${packages[@]}" >/dev/null

conda_install() {
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}
# LLVM 19's runtime refuses what CUDA 13 builds, and Debian's main has no CUDA.
if ! have_cuda && command -v micromamba >/dev/null; then
  conda_install "$root/.tools/cuda" cuda-nvcc-tools=12.9 cuda-nvvm-tools=12.9
  # clang takes a prefix for a CUDA toolkit only if it has these.
  mkdir -p "$root"/.tools/cuda/{include,lib64}
fi
if (($#)) && [[ ! -x $root/.tools/lint/bin/ruff ]]; then
  conda_install "$root/.tools/lint" ruff=0.16 mypy=2.3
fi

build 19

echo
echo "benchmarks/programs/triad.c, compiled for gfx90a:"
calls() {
  clang-19 -O3 -fopenmp --offload-arch=gfx90a -nogpulib --offload-device-only -S -emit-llvm -o - \
    "$@" benchmarks/programs/triad.c | awk '/call.*@__kmpc/ { n++ } END { print n + 0 }'
}
stock=$(calls)
lowered=$(calls -fpass-plugin=build/lib/Slipstream-19.so -Rpass=slip)
echo "Calls to the device runtime: $stock without the plugin, $lowered with it."
echo
if have_cuda; then
  build/bin/slip-bench --simulate --size 2097152 triad
else
  echo "Skipped: running it on the GPU simulator. $cuda_hint"
fi

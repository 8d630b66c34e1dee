#!/usr/bin/env bash
# Checks formatting, and runs the linters and the type checker. Needs utils/setup.sh --dev.
set -euo pipefail
source "$(dirname "$0")/common.sh"

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

files '*.c' '*.cpp' '*.cu' '*.cuh' '*.def' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
files '*.sh' .ci/run | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR
.tools/lint/bin/ruff check
.tools/lint/bin/ruff format --check
.tools/lint/bin/mypy

# clang-tidy cannot read GCC's precompiled headers and warning flags.
configure_with_clang build-lint -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON \
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
run-clang-tidy-22 -quiet -p build-lint
# Offload programs are built by the tests, and so are not in CMake's database.
files {benchmarks/programs,benchmarks/tests,test/{driver,host,mixed,modes,programs,simulator/tests}}/'*'.{c,cpp} |
  xargs -0 -P "$(nproc)" -I {} \
    clang-tidy-22 --quiet --config-file=test/programs/.clang-tidy {} -- -fopenmp -DSCALE=1 \
    -Itest/programs -idirafter /usr/lib/llvm-19/lib/clang/19/include

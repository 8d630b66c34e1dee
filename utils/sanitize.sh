#!/usr/bin/env bash
# Builds the plugin with ASan, UBSan and assertions in build-sanitize/, and runs the named lit suites
# on it, or else the quick ones. Needs utils/setup.sh --dev.
set -euo pipefail
source "$(dirname "$0")/common.sh"

(($#)) || set -- unit ir driver fuzz
# Unoptimized, because the build takes longer than the tests.
configure_with_clang build-sanitize -DSLIPSTREAM_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug \
  -DCMAKE_CXX_FLAGS_DEBUG= -DCMAKE_LINKER_TYPE=LLD
cmake --build build-sanitize --target all slip-fuzzers
python3 /usr/lib/llvm-19/build/utils/lit/lit.py -sv "${@/#/build-sanitize/test/suites/}"

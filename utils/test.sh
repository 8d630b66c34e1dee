#!/usr/bin/env bash
# Builds Slipstream and runs all tests, against LLVM 22 too if it is installed.
# With --no-skips, a missing tool is an error.
set -euo pipefail
source "$(dirname "$0")/common.sh"
accept_only --no-skips "$@"

skipped=()
build 19 check-slipstream
have_cuda || skipped+=("the tests that run on the GPU simulator. $cuda_hint")
if [[ -d /usr/lib/llvm-22/lib/cmake/llvm ]]; then
  build 22 check-slipstream
else
  skipped+=("the tests against LLVM 22. utils/setup.sh --dev installs it.")
fi

for what in "${skipped[@]}"; do
  echo "Skipped: $what"
done
((${#skipped[@]} == 0 || $# == 0))

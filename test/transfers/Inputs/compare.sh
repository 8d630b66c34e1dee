#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# compare.sh PLUGIN FIRST LAST CASES: checks that the generated programs of those seeds print the
# same with and without the plugin, on the x86-64 offload target. The seed picks the level.
# It uses the clang++ on the path.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
export OMP_TARGET_OFFLOAD=mandatory OMP_NUM_THREADS=2 KMP_BLOCKTIME=0
build=(clang++ -w -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu
  "-Wl,-rpath,$(llvm-config --libdir)" "$work/program.cpp")

for seed in $(seq "$2" "$3"); do
  python3 "$(dirname "$0")/generate.py" "$seed" "$4" >"$work/program.cpp"
  "${build[@]}" -o "$work/stock"
  "${build[@]}" -o "$work/plugin" -O$((1 + seed % 3)) -fpass-plugin="$1" \
    -fverify-intermediate-code -Rpass=slip-reduce-transfers 2>"$work/remarks" ||
    { cat "$work/remarks" && exit 1; }
  "$work/stock" >"$work/expected"
  "$work/plugin" | diff "$work/expected" - || { echo "seed $seed differs" && exit 1; }
  echo "seed $seed agrees: $(grep -c NarrowedMap "$work/remarks") narrowed," \
    "$(grep -c KeptOnDevice "$work/remarks") kept"
done

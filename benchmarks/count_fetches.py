# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Counts the benchmarks' AMDGPU loads from the argument segment, and their flat loads.

Each program is compiled, linked with the device runtime and optimized again, as clang does it.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

PROGRAMS = Path(__file__).parent / "programs"
LLVM = Path("/usr/lib/llvm-19")
ROCM = Path("/usr/lib/x86_64-linux-gnu/amdgcn/bitcode")


def run(tool: str, arguments: list[str], data: bytes = b"") -> bytes:
    command = [str(LLVM / "bin" / tool), *arguments, "-o", "-"]
    done = subprocess.run(command, input=data, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return done.stdout


def build(source: Path, gpu: str, flags: list[str]) -> str:
    """The machine IR, after the back end has merged the loads that it can."""
    # Debian's math libraries lack the later GPUs.
    has_math = (ROCM / f"oclc_isa_version_{gpu[3:]}.bc").exists()
    flags = [*flags, f"--rocm-device-lib-path={ROCM}" if has_math else "-nogpulib"]
    flags += ["-O3", "-fopenmp", f"--offload-arch={gpu}", "--offload-device-only", "-emit-llvm"]
    flags += ["-fno-math-errno", f"-I{PROGRAMS.parents[1]}/test/programs", "-c", str(source)]
    runtime = str(LLVM / f"lib/libomptarget-amdgpu-{gpu}.bc")
    code = run("llvm-link", ["--only-needed", "--internalize", "-", runtime], run("clang", flags))
    code = run("opt", ["-passes=lto<O3>", f"-mcpu={gpu}"], code)
    return run("llc", ["-O3", f"-mcpu={gpu}", "-stop-after=si-load-store-opt"], code).decode()


def count_fetches(machine_ir: str) -> dict[str, int]:
    """For each kernel, named by its line, the loads whose base is the segment's register."""
    counts = {}
    for function in machine_ir.split("\nname: ")[1:]:
        line = re.match(r" *.?__omp_offloading_\S*_(l\d+)", function)
        register = re.search(r"kernargSegmentPtr: *\{ reg: '\$(\w+)'", function)
        if line and register:
            bases = re.findall(rf"(%\d+)\S* = COPY \${register[1]}\b", function)
            loads = re.findall(r"= (?:S|GLOBAL)_LOAD\w* (?:killed )?(%\d+)", function)
            count = sum(base in bases for base in loads)
            counts[line[1]] = max(count, counts.get(line[1], 0))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin")
    parser.add_argument("gpus", nargs="+")
    options = parser.parse_args()
    plugin = [f"-fpass-plugin={options.plugin}", f"-fplugin={options.plugin}"]
    unlowered = [*plugin, "-Xclang", "-mllvm", "-Xclang", "-slipstream=no-load-arguments"]
    print("Each row: stock, the plugin with no-load-arguments, the plugin")
    for gpu in options.gpus:
        for source in sorted([*PROGRAMS.glob("*.c"), *PROGRAMS.glob("*.cpp")]):
            builds = [build(source, gpu, flags) for flags in ([], unlowered, plugin)]
            fetches = [count_fetches(code) for code in builds]
            for line in fetches[0]:
                print(gpu, source.stem, line, "fetches", *(each[line] for each in fetches))
            print(gpu, source.stem, "flat", *(code.count("= FLAT_LOAD") for code in builds))


if __name__ == "__main__":
    main()

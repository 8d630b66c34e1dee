# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds and runs each program of programs/ in the way that the suite's name gives.

A program needs no RUN line. Those of programs/lowered/ must also have every kernel lowered.
"""

import lit.formats

lit_config.load_config(config, str(config.source_dir / "test/lit.cfg.py"))

COMPILE = "-fpass-plugin=%plugin -Rpass=slip -Rpass-missed=slip"
LINK = (
    "-foffload-lto -Wl,--offload-opt=-load-pass-plugin=%plugin"
    " -Wl,--offload-opt=-pass-remarks=slip -Wl,--offload-opt=-pass-remarks-missed=slip"
)
CLANG = "clang -O2 -fopenmp -Wl,-rpath,%llvm-lib"
ROCM = "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"
PROGRAM = "%s -Wno-pass-failed -lstdc++ -lm -latomic -o %t"
CHECK = "FileCheck %root/test/programs/expected.txt"
CHECK_REMARKS = (
    f"2>&1 | {CHECK} --check-prefix=REMARK"
    " %if all-lowered %{ --implicit-check-not='keeps the OpenMP runtime' %}"
)


def simulate(flags: str) -> list[str]:
    config.unsupported = "simulator" not in config.available_features
    return [
        f"%sim build {flags} {PROGRAM} {CHECK_REMARKS}",
        f"%sim run --order all %t | {CHECK}",
    ]


match config.name.removeprefix("programs-"):
    case "compile":
        commands = simulate(f"-O2 -g {COMPILE}")
    case "lto":
        commands = simulate(f"-O3 -foffload-lto {COMPILE}")
    case "link":
        commands = simulate(f"-O3 {LINK}")
    case "host":
        commands = [
            f"{CLANG} -fopenmp-targets=x86_64-pc-linux-gnu {COMPILE} {PROGRAM}",
            f"env OMP_TARGET_OFFLOAD=mandatory %t | {CHECK}",
        ]
    case "amdgpu":
        commands = [f"{CLANG} --offload-arch=gfx90a {ROCM} {COMPILE} {PROGRAM} {CHECK_REMARKS}"]

config.test_format = lit.formats.ShTest(preamble_commands=commands)

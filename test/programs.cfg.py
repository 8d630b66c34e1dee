# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds and runs each program of programs/ in the way that the suite's name gives.

A program needs no RUN line. Those of programs/lowered/ must also have every kernel lowered.
"""

import lit.formats

lit_config.load_config(config, str(config.source_dir / "test/lit.cfg.py"))

COMPILE = "-fpass-plugin=%plugin -fverify-intermediate-code -Rpass=slip -Rpass-missed=slip"
LINK = (
    "-foffload-lto -Wl,--offload-opt=-load-pass-plugin=%plugin"
    " -Wl,--offload-opt=-pass-remarks=slip -Wl,--offload-opt=-pass-remarks-missed=slip"
)
GENERAL = (
    "-fpass-plugin=%plugin -fplugin=%plugin -Xclang -mllvm -Xclang -slipstream=no-lower-kernels"
    " -Wl,--offload-opt=-load-pass-plugin=%plugin -Wl,--offload-opt=-slipstream=no-lower-kernels"
)
CLANG = "clang -O2 -fopenmp -Wl,-rpath,%llvm-lib"
ROCM = "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"
PROGRAM = "%s -Wno-pass-failed -lstdc++ -lm -latomic -o %t"
CHECK = "FileCheck %root/test/programs/expected.txt"
KEPT = "'keeps the OpenMP runtime'"
CHECK_REMARKS = (
    f"2>&1 | {CHECK} --check-prefix=REMARK %if all-lowered %{{ --implicit-check-not={KEPT} %}}"
)
# The programs that depend most on the size of a wave.
WAVE_PROGRAMS = {
    "distribute.c",
    "narrow_reductions.cpp",
    "partial_teams.c",
    "reduction_kinds.c",
    "reduction_shapes.c",
    "simd_lanes.c",
    "team_sizes.c",
    "warp_teams.c",
}


def simulate(flags: str) -> list[str]:
    config.unsupported = "simulator" not in config.available_features
    return [
        f"%sim build {flags} {PROGRAM} {CHECK_REMARKS}",
        f"%sim run --order all %t | {CHECK}",
    ]


match config.name.removeprefix("programs-"):
    case "compile":
        if config.llvm_major == 22:
            # These need the device runtime, or its `assert`.
            config.excludes |= {"kept", "helpers.c", "sequential_parts.c"}
        commands = simulate(f"-O2 -g {COMPILE}")
    case "lto":
        # Stock openmp-opt takes long to link these, which the amdgpu suite does too.
        config.excludes |= {"array_reduction_forms.cpp", "array_reductions.c"}
        commands = simulate(f"-O3 -foffload-lto {COMPILE}")
    case "link":
        # Stock openmp-opt has broken these by the time of the link.
        config.excludes |= {"after_nesting.cpp", "general_path.c", "generic_dispatch.c"}
        # A link leaves these to the runtime, which takes long.
        config.excludes |= {"arrays"}
        commands = simulate(f"-O3 {LINK}")
    case "general":
        # The other folders' programs take long, and some show faults of the stock runtime.
        config.excludes |= {"arrays", "lowered", "firstprivate.c", "narrow_reductions.cpp"}
        config.excludes |= {"separate_teams_loop.c"}
        config.unsupported = "simulator" not in config.available_features
        commands = [
            f"%sim build -O2 -foffload-lto {GENERAL} {PROGRAM}",
            f"%sim run --order all %t | {CHECK}",
        ]
    case "host":
        commands = [
            f"{CLANG} -fopenmp-targets=x86_64-pc-linux-gnu {COMPILE} {PROGRAM}",
            f"env OMP_TARGET_OFFLOAD=mandatory %t | {CHECK}",
        ]
    case "amdgpu" if "simulator" in config.available_features:
        # Stock openmp-opt takes long to link this one, which could not be run.
        config.excludes |= {"after_nesting.cpp"}
        # A program that keeps the runtime is linked, and then the simulator turns it down.
        commands = [
            f"%sim build --image gfx90a -O2 {COMPILE} {PROGRAM} 2>&1 | tee %t.log"
            " || grep 'the simulator does not support' %t.log",
            f"cat %t.log {CHECK_REMARKS}",
            f"grep {KEPT} %t.log || %sim run --order all %t | {CHECK}",
        ]
    case "amdgpu":
        commands = [f"{CLANG} --offload-arch=gfx90a {ROCM} {COMPILE} {PROGRAM} {CHECK_REMARKS}"]
    case "wave32":
        programs = (config.source_dir / "test/programs").glob("*/*")
        config.excludes |= {path.name for path in programs} - WAVE_PROGRAMS
        commands = simulate(f"--image gfx1030 -O2 {COMPILE}")

config.test_format = lit.formats.ShTest(preamble_commands=commands)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Substitutions and features that every suite of shell tests shares."""

import os
import shlex

import lit.formats

config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.environment["PATH"] = os.pathsep.join([str(config.llvm_bin), os.environ["PATH"]])
config.environment["CPATH"] = config.environment["LIBRARY_PATH"] = str(
    config.build_dir / "lib/libomp"
)
config.available_features.add(f"llvm-{config.llvm_major}")

if config.sanitizer_runtime:
    config.available_features.add("sanitizers")
    config.environment["LD_PRELOAD"] = config.sanitizer_runtime
    # Tools leak on purpose at exit. LLVM's allocators poison memory where the plugin has inlined
    # them, and libLLVM's copies would not undo that.
    config.environment["ASAN_OPTIONS"] = "detect_leaks=0:allow_user_poisoning=0:abort_on_error=1"

simulator = config.build_dir / "bin/slip-sim"
if simulator.exists() and (config.cuda / "bin/ptxas").exists():
    config.available_features.add("simulator")

plugin = config.build_dir / f"lib/Slipstream-{config.llvm_major}.so"
commands = {
    "%opt": ["opt", f"-load-pass-plugin={plugin}", "-verify-each"],
    # Prints device IR, and needs no GPU toolkit or runtime.
    "%device-ir": [
        "clang",
        "-fopenmp",
        "-nogpulib",
        "-nogpuinc",
        "--offload-device-only",
        "-S",
        "-emit-llvm",
        "-o",
        "-",
    ],
    "%plugin": [plugin],
    "%sim": [simulator],
    "%bench": [config.build_dir / "bin/slip-bench"],
    "%gen": [config.build_dir / "bin/slip-gen"],
    "%root": [config.source_dir],
    "%llvm-lib": [config.llvm_lib],
}
config.substitutions += [(name, shlex.join(map(str, words))) for name, words in commands.items()]

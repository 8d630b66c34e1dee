# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds a program with clang, and its device code a second time for the simulator."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from slipsim.program import Program, parse_kernels
from slipsim.toolchain import NVIDIA_GPU, SimulatorError, Toolchain

_CXX_SUFFIXES = {".C", ".c++", ".cc", ".cpp", ".cxx"}
_FORTRAN_SUFFIXES = {".F", ".F90", ".f", ".f90"}
_OBJECT_SUFFIXES = {".a", ".o"}
# What asking nvlink for its resource report adds to clang's diagnostics.
_NVLINK_CHATTER = re.compile(r'^(nvlink info| "[^"]*nvlink").*\n', re.MULTILINE)


def build_program(
    toolchain: Toolchain, output: Path, arguments: Sequence[str], image: str = NVIDIA_GPU
) -> Program:
    """Runs clang on `arguments`. With -c, `output` is an object for a later build.

    The simulator gets the device code for the GPU `image`.
    """
    program = Program(output)
    is_amd = image != NVIDIA_GPU
    if is_amd:
        arguments = [*toolchain.amdgpu_flags(image), *arguments]
    for stale in (program.image, program.device_ir, program.kernel_table, _saved_ir(output)):
        stale.unlink(missing_ok=True)
    with TemporaryDirectory(prefix="slip-sim-") as directory:
        scratch = Path(directory)
        capture = {"SLIPSIM_CAPTURE_AMDGPU" if is_amd else "SLIPSIM_CAPTURE_NVPTX": directory}
        # flang has no --cuda-path.
        path = os.pathsep.join([str(toolchain.cuda / "bin"), os.environ["PATH"]])
        log = _run([*_clang_command(toolchain, arguments), "-o", output], PATH=path, **capture)
        captured = sorted(scratch.glob("*.bc"), key=lambda path: int(path.stem))
        if "-c" in arguments:
            if captured:
                shutil.copyfile(captured[0], _saved_ir(output))
            return program
        if is_amd and len(captured) > 1:
            raise SimulatorError(f"with --image {image}, no other AMD GPU may be a target")
        saved = [_saved_ir(Path(argument)) for argument in arguments if argument.endswith(".o")]
        libraries = [Program(Path(argument)) for argument in arguments if argument.endswith(".so")]
        libraries = [library for library in libraries if library.device_ir.exists()]
        modules = [path for path in saved if path.exists() and not is_amd] + captured
        modules += [library.device_ir for library in libraries]
        kernels = parse_kernels(log)
        for library in libraries:
            kernels = library.kernels() | kernels
        if modules:
            build_image(toolchain, program, modules)
        elif kernels:
            raise SimulatorError(
                "the objects hold no device IR; compile them with -foffload-lto "
                "or with slip-sim build -c"
            )
    # Written last: its presence says that the build is complete.
    program.write_kernels(kernels)
    return program


def _saved_ir(object_file: Path) -> Path:
    """Without LTO an object holds only machine code, so its IR is kept beside it."""
    return Path(f"{object_file}.device.bc")


def _uses_lto(arguments: Sequence[str]) -> bool:
    flags = [flag for flag in arguments if flag.startswith(("-foffload-lto", "-fno-offload-lto"))]
    return bool(flags) and flags[-1] != "-fno-offload-lto"


def _clang_command(toolchain: Toolchain, arguments: Sequence[str]) -> list[str | Path]:
    suffixes = {Path(argument).suffix for argument in arguments if not argument.startswith("-")}
    has_cxx = bool(suffixes & _CXX_SUFFIXES) or "c++" in arguments or "-xc++" in arguments
    # clang++ would compile the C files of a mixed program as C++.
    compiler = "clang++" if has_cxx and ".c" not in suffixes else "clang"
    if suffixes & _FORTRAN_SUFFIXES:
        compiler = "flang"
    command: list[str | Path] = [toolchain.llvm_bin / compiler, *toolchain.compile_flags(compiler)]
    command += arguments
    # The capture comes after the caller's plugins, so that it sees their work.
    if not _uses_lto(arguments):
        command.append(f"-fpass-plugin={toolchain.capture_plugin}")
    if "-c" not in arguments:
        command += toolchain.link_flags()
        command += _capture_link_flags(toolchain)
        if compiler == "clang" and (has_cxx or suffixes & _OBJECT_SUFFIXES):
            command += ["-Wl,--push-state,--as-needed", "-lstdc++", "-lm", "-Wl,--pop-state"]
    return command


def _capture_link_flags(toolchain: Toolchain) -> list[str]:
    """Loads the capture into each device link, and has nvlink report each kernel's resources."""
    load = f"-load-pass-plugin={toolchain.capture_plugin}"
    nvidia, amd = "-Xoffload-linker-nvptx64-nvidia-cuda", "-Xoffload-linker-amdgcn-amd-amdhsa"
    if toolchain.llvm_major == 19:
        return [f"-Wl,--offload-opt={load}", nvidia, "-Wl,--verbose"]
    return [nvidia, f"--plugin-opt={load}", nvidia, "--verbose", amd, f"-{load}"]


def build_image(toolchain: Toolchain, program: Program, modules: Sequence[Path]) -> None:
    """Makes the device IR in `modules` what the simulator runs for `program`."""
    with TemporaryDirectory(prefix="slip-sim-") as directory:
        object_file = Path(directory, "image.o")
        _run([toolchain.retarget, *modules, "--device-ir", program.device_ir, "-o", object_file])
        flags = ["-shared", "-Wl,--no-undefined", "-lm", "-o", str(program.image)]
        _run([toolchain.llvm_bin / "clang", object_file, toolchain.driver, *flags])


def _run(command: Sequence[str | Path], **environment: str) -> str:
    """Runs a tool, passes its diagnostics on, and returns all that it printed."""
    done = subprocess.run(
        command,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    sys.stderr.write(_NVLINK_CHATTER.sub("", done.stdout))
    if done.returncode != 0:
        raise SimulatorError(f"{Path(command[0]).name} failed with status {done.returncode}")
    return done.stdout

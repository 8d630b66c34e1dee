# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes modules for slip-stress, with the LLVM tools that are on the path."""

import argparse
import re
import subprocess
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
TESTS = HERE.parents[2]
NVPTX, AMDGPU = "--offload-arch=sm_90", "--offload-arch=gfx90a"
UNOPTIMIZED = "-Xclang=-disable-llvm-passes"
Modules = Iterator[tuple[str, bytes]]


def run(*command: str | Path, text: bytes = b"") -> bytes:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout


def compile_program(source: Path, *flags: str) -> bytes:
    """The IR that the pipeline would start from."""
    common = ["-O2", "-w", "-fopenmp", "-nogpulib", "-nogpuinc", "-foffload-lto", "-emit-llvm"]
    includes = [f"-I{TESTS}/programs", f"-I{source.parent}/Inputs"]
    return run("clang", *common, *includes, *flags, source, "-o", "-")


def compile_device(source: Path, *flags: str) -> bytes:
    return compile_program(source, "-S", "--offload-device-only", UNOPTIMIZED, *flags)


def compile_host(source: Path, plugin: Path) -> bytes:
    """It embeds an image in which the plugin has left its messages."""
    with TemporaryDirectory() as folder:
        device, images = Path(folder, "device.bc"), Path(folder, "images")
        flags = ["-c", "--offload-device-only", f"-fpass-plugin={plugin}"]
        device.write_bytes(compile_program(source, NVPTX, *flags))
        image = f"file={device},triple=nvptx64-nvidia-cuda,arch=sm_90,kind=openmp"
        run("clang-offload-packager", f"--image={image}", "-o", images)
        flags = ["-S", "--offload-host-only", f"-Xclang=-fembed-offload-object={images}"]
        return compile_program(source, NVPTX, UNOPTIMIZED, *flags)


def compile_fortran(source: Path, *flags: str) -> bytes:
    """flang cannot leave LLVM's passes out, but can skip each of them."""
    common = ["-O2", "-fopenmp", "-nogpulib", "-S", "-emit-llvm", "-mllvm", "-opt-bisect-limit=0"]
    with TemporaryDirectory() as folder:
        command = ["flang", *common, "-module-dir", folder, *flags, str(source), "-o", "-"]
        return subprocess.run(command, capture_output=True, check=True).stdout


def get_programs(sources: list[Path], plugin: Path, runtime: Path | None) -> Modules:
    ways = [[NVPTX], [AMDGPU], [NVPTX, "-g"]]
    if runtime:
        ways.append([NVPTX, "-Xclang=-mlink-builtin-bitcode", f"-Xclang={runtime}"])
    for index, source in enumerate(sources):
        name = f"{source.parent.name}-{source.stem}"
        if source.suffix == ".f90":
            yield f"host-{name}", compile_fortran(source, NVPTX, "--offload-host-only")
            yield f"nvptx-{name}", compile_fortran(source, NVPTX, "--offload-device-only")
            yield f"amdgpu-{name}", compile_fortran(source, AMDGPU, "--offload-device-only")
            continue
        yield f"host-{name}", compile_host(source, plugin)
        if "omp target" in source.read_text():
            yield f"device-{name}", compile_device(source, *ways[index % len(ways)])


def get_stress(count: int, plugin: Path) -> Modules:
    """Output of llvm-stress, inlined into kernels and into host code."""
    source = HERE / "around-stress.c"
    callers = [compile_device(source, NVPTX), compile_host(source, plugin)]
    for seed in range(count):
        function = run("llvm-stress", f"-seed={seed}", f"-size={20 + seed % 7 * 20}")
        function = re.sub(
            rb"(?s).*define void @\w+(\(.*?\))", rb"define void @stress\1 alwaysinline", function
        )
        caller = re.sub(rb"declare void @stress.*", b"", callers[seed % len(callers)])
        yield f"stress-{seed}", run("opt", "-passes=always-inline", text=caller + function)


def get_ir_tests() -> Modules:
    """The variants of test/ir, after the inputs that their RUN lines name."""
    for test in sorted((TESTS / "ir").glob("*.ll")):
        text = test.read_text()
        inputs = sorted(set(re.findall(r"Inputs/(\w+)\.ll", text)))
        if re.search(r"%(nvptx|amdgpu|check-both)", text) and "linked" not in inputs:
            inputs = ["nvptx" if "%nvptx" in text else "amdgpu", "runtime", *inputs]
        prefix = "".join((TESTS / f"ir/Inputs/{name}.ll").read_text() for name in inputs)
        for variant in sorted({"plain", *re.findall(r"%variant\(([\w-]+)\)", text)}):
            names = rf"([\w-]+\|)*{variant}(\|[\w-]+)*"
            body = re.sub(rf"; if {names}:|(?m:.*; unless {names}$)", "", text)
            made = subprocess.run("opt", input=(prefix + body).encode(), capture_output=True)
            # Some tests are only whole after edits of their own, and one crashes LLVM's passes.
            stock = subprocess.run(["opt", "-O2"], input=made.stdout, capture_output=True)
            if made.returncode == stock.returncode == 0:
                yield f"ir-{test.stem}-{variant}", made.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("programs", type=Path, nargs="*", help="C, C++ and Fortran files")
    parser.add_argument("--runtime", type=Path, help="sm_90's device runtime, to link into some")
    parser.add_argument("--stress", type=int, default=0, help="how many from llvm-stress")
    parser.add_argument("--ir-tests", action="store_true", help="add those of test/ir")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, module in chain(
        get_programs(args.programs, args.plugin, args.runtime),
        get_stress(args.stress, args.plugin) if args.stress else (),
        get_ir_tests() if args.ir_tests else (),
    ):
        (args.folder / name).write_bytes(module)


if __name__ == "__main__":
    main()

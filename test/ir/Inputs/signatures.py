# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks the lowering of random AMDGPU signatures against llc.

The layout must be that of the code object's metadata, and no kernel may need more loads than
without the plugin.
"""

import argparse
import random
import re
import subprocess
import sys

GPUS = ["gfx908", "gfx90a", "gfx942", "gfx1100"]
SCALARS = ["i1", "i8", "i16", "i32", "i32", "i64", "i64", "i128", "half", "float", "double"]
POINTERS = ["ptr", "ptr addrspace(1)", "ptr addrspace(1)", "ptr addrspace(3)", "ptr addrspace(4)"]
ELEMENTS = ["i8", "i16", "half", "i32", "float", "i64", "double"]
OUTPUT = "@out = protected addrspace(1) global [8192 x i8] zeroinitializer, align 256\n"


def random_type(rng: random.Random) -> str:
    if rng.random() < 0.2:
        return f"<{rng.choice([2, 3, 3, 4, 8])} x {rng.choice(ELEMENTS)}>"
    return rng.choice(SCALARS + POINTERS)


def random_kernel(rng: random.Random, name: str) -> str:
    """A kernel that stores most of its arguments, and members of its structs, to @out."""
    parameters, body, stored = [], [], []
    for index in range(rng.randint(1, 14)):
        value, kind = f"%a{index}", rng.random()
        members = [rng.choice(SCALARS[1:] + POINTERS) for _ in range(rng.randint(1, 5))]
        struct = "{" + ", ".join(members) + "}"
        used = [(n, member) for n, member in enumerate(members) if rng.random() < 0.7]
        if kind < 0.1:
            align = rng.choice(["", "align 16", "align 64"])
            parameters.append(f"ptr addrspace(4) byref({struct}) {align} {value}")
            for n, member in used:
                address = (
                    f"getelementptr inbounds {struct}, ptr addrspace(4) {value}, i32 0, i32 {n}"
                )
                body.append(f"{value}.at{n} = {address}")
                body.append(f"{value}.{n} = load {member}, ptr addrspace(4) {value}.at{n}")
        elif kind < 0.17:
            parameters.append(f"{struct} {value}")
            body += [f"{value}.{n} = extractvalue {struct} {value}, {n}" for n, _ in used]
        else:
            own = random_type(rng)
            facts = rng.choice(["", "noalias", "align 4"]) if own in POINTERS else ""
            parameters.append(f"{own} noundef {facts} {value}")
            stored += [(own, value)] * (rng.random() < 0.8)
            continue
        stored += [(member, f"{value}.{n}") for n, member in used]
    for n, (own, value) in enumerate(stored):
        place = f"getelementptr (i8, ptr addrspace(1) @out, i64 {64 * n})"
        body.append(f"store volatile {own} {value}, ptr addrspace(1) {place}")
    head = f"define amdgpu_kernel void @{name}({', '.join(parameters)}) {{"
    return "\n".join([head, *body, "ret void", "}", ""])


def run(command: list[str], text: str) -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout or done.stderr


def read_metadata(assembly: str) -> dict[str, list[int]]:
    """For each kernel: the segment's size, then the offset and size of each argument."""
    layouts = {}
    for kernel in re.split(r"\n  - ", assembly.partition("amdhsa.kernels:")[2])[1:]:
        name = re.findall(r"\.symbol: +(\w+)\.kd", kernel)
        if not name:
            continue
        numbers = re.findall(r"\.kernarg_segment_size: +(\d+)", kernel)
        for argument in kernel.split("\n      - ")[1:]:
            if "hidden_" not in argument:
                numbers += re.findall(r"\.(?:offset|size): +(\d+)", argument)
        layouts[name[0]] = [int(number) for number in numbers]
    return layouts


def read_layouts(printed: str) -> dict[str, list[int]]:
    return {
        kernel.partition("'")[0]: [
            int(number) for number in re.findall(r"(?:': |offset |size )(\d+)", kernel)
        ]
        for kernel in printed.split("kernel '")[1:]
    }


def count_loads(assembly: str) -> dict[str, int]:
    """These kernels load nothing but their arguments."""
    bodies = re.findall(r"^(k\d+):(.*?)s_endpgm", assembly, re.MULTILINE | re.DOTALL)
    return {name: len(re.findall(r"\t(?:s|global|flat)_load", body)) for name, body in bodies}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kernels", type=int, default=25, help="for each GPU")
    options = parser.parse_args()
    rng, failures = random.Random(options.seed), []
    for gpu in GPUS:
        kernels = {f"k{n}": random_kernel(rng, f"k{n}") for n in range(options.kernels)}
        module = OUTPUT + "".join(kernels.values())
        target = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={gpu}"]
        opt = ["opt", *target, f"-load-pass-plugin={options.plugin}"]
        printed = run([*opt, "-passes=print<slip-argument-layout>", "-disable-output"], module)
        lowered = run([*opt, "-passes=slip-load-arguments", "-S"], module)
        stock, ours = run(["llc", *target], module), run(["llc", *target], lowered)
        layouts = [read_layouts(printed), read_metadata(stock), read_metadata(ours)]
        before, after = count_loads(stock), count_loads(ours)
        for name, kernel in kernels.items():
            if any(layout[name] != layouts[0][name] for layout in layouts):
                failures.append(f"{gpu}: {[layout[name] for layout in layouts]} for\n{kernel}")
            if after[name] > before[name]:
                failures.append(f"{gpu}: {after[name]} loads, not {before[name]}, for\n{kernel}")
        print(f"{gpu}: {sum(after.values())} loads, and {sum(before.values())} without the plugin")
    if failures:
        sys.exit("\n".join([*failures, f"{len(failures)} failure(s)"]))


if __name__ == "__main__":
    main()

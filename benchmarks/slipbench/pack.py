# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Packs built programs, the runner and their libraries for a host without LLVM."""

import hashlib
import json
import lzma
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

from .model import Built
from .packed import MANIFEST

TOP = "slip-bench"
# These belong to the host's loader, so the host supplies them.
GLIBC = re.compile(r"ld-linux|lib(c|dl|m|mvec|pthread|resolv|rt|util)\.so")
RUNNER = """\
#!/usr/bin/env python3
import pathlib
import sys

from slipbench.packed import main

sys.exit(main(pathlib.Path(__file__).resolve().parent))
"""


def compress(files: Iterable[tuple[str, bytes]]) -> bytes:
    """One xz stream of tar members. It has no end mark, so that another can follow."""
    compressor = lzma.LZMACompressor(preset=3)
    parts: list[bytes] = []
    for name, data in files:
        member = tarfile.TarInfo(f"{TOP}/{name}")
        member.size = len(data)
        member.mode = 0o755 if data.startswith((b"\x7fELF", b"#!")) else 0o644
        padding = bytes(-len(data) % tarfile.BLOCKSIZE)
        parts += map(compressor.compress, (member.tobuf(), data, padding))
    return b"".join([*parts, compressor.flush()])


def needed_libraries(binaries: list[Path]) -> dict[str, Path]:
    listing = subprocess.run(["ldd", *binaries], capture_output=True, text=True).stdout
    found = re.findall(r"^\t(\S+) => (/.*) \(0x", listing, re.MULTILINE)
    return {name: Path(path) for name, path in sorted(found) if not GLIBC.match(name)}


def read_stripped(library: Path) -> bytes:
    """GCC's own libraries can be mostly debug information."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / library.name
        subprocess.run(["strip", "--strip-debug", "-o", copy, library], check=True)
        return copy.read_bytes()


def compressed_libraries(libraries: dict[str, Path], cache: Path) -> bytes:
    stamps = [(name, path.stat().st_size, path.stat().st_mtime) for name, path in libraries.items()]
    stream = cache / f"libraries-{hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]}.xz"
    if not stream.exists():
        print("compressing the libraries, which later archives reuse", file=sys.stderr)
        partial = stream.with_suffix(".partial")
        members = ((f"lib/{name}", read_stripped(path)) for name, path in libraries.items())
        partial.write_bytes(compress(members))
        partial.rename(stream)
    return stream.read_bytes()


def pack(archive: Path, programs: list[Built], arch: str, timer: Path, cache: Path) -> None:
    timer_name = f"lib/{timer.name}"
    binaries = {timer_name: timer}
    entries = []
    for index, built in enumerate(programs):
        folder = f"programs/{index}-{Path(built.program.name).stem}"
        names = {build: f"{folder}/{build}" for build in built.executables}
        binaries |= {names[build]: Path(path) for build, path in built.executables.items()}
        entries.append(asdict(replace(built, executables=names)))
    manifest = {"arch": arch, "timer": timer_name, "programs": entries}

    files = {"run": RUNNER.encode(), MANIFEST: json.dumps(manifest, indent=1).encode()}
    for module in sorted(Path(__file__).parent.glob("*.py")):
        files[f"slipbench/{module.name}"] = module.read_bytes()
    files |= {name: path.read_bytes() for name, path in binaries.items()}

    libraries = compressed_libraries(needed_libraries(list(binaries.values())), cache)
    end_mark = lzma.compress(bytes(2 * tarfile.BLOCKSIZE))
    size = archive.write_bytes(libraries + compress(files.items()) + end_mark)
    print(f"Wrote {archive} ({size / 2**20:.1f} MiB). On the GPU host:")
    print(f"  tar xf {archive.name} && {TOP}/run")

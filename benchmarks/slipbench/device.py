# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Finds the GPU, through its driver."""

import ctypes
import re
from dataclasses import dataclass
from pathlib import Path

# Values of CUdevice_attribute.
CAPABILITY_MAJOR, CAPABILITY_MINOR = 75, 76


@dataclass(frozen=True)
class Device:
    name: str
    arch: str
    driver: Path


def find_device() -> Device | None:
    """The first GPU, if there is one.

    The driver stays loaded, which also spares each measured process the GPU's own start-up.
    """
    try:
        cuda = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    device, major, minor = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    if cuda.cuInit(0) or cuda.cuDeviceGet(ctypes.byref(device), 0):
        return None
    name = ctypes.create_string_buffer(256)
    cuda.cuDeviceGetName(name, len(name), device)
    cuda.cuDeviceGetAttribute(ctypes.byref(major), CAPABILITY_MAJOR, device)
    cuda.cuDeviceGetAttribute(ctypes.byref(minor), CAPABILITY_MINOR, device)
    driver = re.findall(r"/.*/libcuda\.so.*", Path("/proc/self/maps").read_text())[0]
    return Device(name.value.decode(), f"sm_{major.value}{minor.value}", Path(driver))

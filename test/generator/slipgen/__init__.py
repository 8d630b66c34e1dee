# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Generates race-free OpenMP offload programs and checks their results. See docs/testing.md."""

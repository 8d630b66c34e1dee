# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""slip-bench: builds offload programs with and without Slipstream, and compares them."""

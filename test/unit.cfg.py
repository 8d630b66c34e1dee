# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs the GoogleTest executables."""

import lit.formats

config.test_format = lit.formats.GoogleTest(".", "UnitTests")

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""shrink.py SEED WORD: prints a program, reduced as if WORD in its text made it fail."""

import sys

from slipgen.host import generate
from slipgen.reduce import reduce
from slipgen.source import source_file
from slipgen.tree import render

seed, word = int(sys.argv[1]), sys.argv[2]
program = generate(seed)
reduce(program, lambda texts: {number for number, text in enumerate(texts) if word in text})
print(source_file({seed: render(program)}))

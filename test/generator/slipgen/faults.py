# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Faults that a compiler could make, to show that the generated programs find them.

They are planted in the text of the final device IR, or of the source, so the plugin has no hook.
"""

import re
from dataclasses import dataclass
from random import Random

_FUNCTION = re.compile(r"^define .*?^}$", re.MULTILINE | re.DOTALL)
_PROGRAM = re.compile(r"^namespace .*?^} // namespace$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Fault:
    pattern: str
    replacement: str
    in_source: bool = False

    def plant(self, text: str, random: Random) -> str:
        """Changes one place in each function of the IR, or in each program of the source."""

        def change_one(unit: re.Match[str]) -> str:
            code = unit.group()
            places = list(re.finditer(self.pattern, code, re.MULTILINE))
            if not places:
                return code
            place = random.choice(places)
            return code[: place.start()] + place.expand(self.replacement) + code[place.end() :]

        return (_PROGRAM if self.in_source else _FUNCTION).sub(change_one, text)


FAULTS = {
    "dropped-barrier": Fault(r"^.*call void @llvm\.nvvm\.bar(rier0|rier\.sync|\.sync)\(.*$", ""),
    "bound-off-by-one": Fault(
        r"(%[\w.]+) = icmp ([su])lt (.*\n  br i1 \1, .*!llvm\.loop)", r"\1 = icmp \2le \3"
    ),
    "wrong-shuffle": Fault(r"(call .*@llvm\.nvvm\.shfl\.sync\.[^,]+,[^,]+), [^,]+,", r"\1, i32 1,"),
    "dropped-shared-store": Fault(r"^  store [^,]*, ptr addrspace\(3\) .*$", ""),
    "split-atomic": Fault(
        r"%([\w.]+) = atomicrmw (add|xor) (ptr[^,]*), (i\d+) ([^ ]+) .*$",
        r"%\1 = load \4, \3\n  %split.\1 = \2 \4 %\1, \5\n  store \4 %split.\1, \3",
    ),
    "dropped-copy": Fault(r"map\(tofrom:", "map(to:", in_source=True),
}

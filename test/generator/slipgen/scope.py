# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What the code at one point may touch. This is why programs have no races.

Rights only ever get divided. Where a construct starts several agents, each piece of memory that
was owned is cut into disjoint views, or goes to one agent, or becomes read-only, or takes nothing
but updates that commute.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from slipgen.scalars import Scalar


@dataclass(frozen=True)
class View:
    """A scalar, or evenly spaced elements of an array."""

    spellings: tuple[str, ...]
    """Ways to write it, with {} for an index. There are several if pointers alias."""
    scalar: Scalar
    length: int = 1
    offset: str = ""
    stride: int = 1
    variable: str | None = None
    """The name for a clause, if this is the whole variable and no other view shares it."""

    @classmethod
    def of_scalar(cls, name: str, scalar: Scalar) -> Self:
        return cls((name,), scalar, variable=name)

    @classmethod
    def of_array(cls, name: str, scalar: Scalar, length: int) -> Self:
        return cls((name + "[{}]",), scalar, length, variable=name)

    @property
    def is_array(self) -> bool:
        return "{}" in self.spellings[0]

    def without_aliases(self) -> Self:
        return replace(self, spellings=self.spellings[:1])

    def position(self, index: str) -> str:
        """Where in the underlying array an element of the view is."""
        if index == "0":
            return self.offset or "0"
        scaled = index if self.stride == 1 else f"({index}) * {self.stride}"
        return f"{self.offset} + {scaled}" if self.offset else scaled

    def part(self, start: str, length: int, step: int = 1) -> Self:
        offset, stride = self.position(start), self.stride * step
        return replace(self, length=length, offset=offset, stride=stride, variable=None)


@dataclass(frozen=True)
class Accumulator:
    """Memory that takes only updates with one operator."""

    view: View
    operator: str
    clause: str | None
    """The reduction that makes a private copy of it. Without one, updates are atomic."""


@dataclass(frozen=True)
class Index:
    """A variable that lies in [0, extent)."""

    name: str
    extent: int


class Level(Enum):
    """Which constructs may come next."""

    TEAM = auto()  # The sequential code of a team or a target.
    THREAD = auto()  # Inside a parallel region, so another one is nested.
    LANE = auto()  # Only simd and atomic.
    PLAIN = auto()  # None.


@dataclass(frozen=True)
class Scope:
    level: Level
    constants: tuple[View, ...] = ()
    """Scalars that never change, and are valid on the host and the device alike."""
    readable: tuple[View, ...] = ()
    owned: tuple[View, ...] = ()
    accumulators: tuple[Accumulator, ...] = ()
    indices: tuple[Index, ...] = ()
    closures: tuple[str, ...] = ()
    wanted: View | None = None
    """A local that has been computed, and should now reach a result."""
    repeats: int = 1
    """How often the code runs, at most."""
    depth: int = 0
    orphaned: bool = False
    """Whether the code is in a function, and the enclosing region outside."""

    def deeper(self) -> Self:
        return replace(self, depth=self.depth + 1)

    def owning(self, *views: View) -> Self:
        return replace(self, owned=(*self.owned, *views))

    def reading(self, *views: View) -> Self:
        return replace(self, readable=(*self.readable, *views))

    def without_effects(self) -> Self:
        return replace(self, owned=(), accumulators=())

    def iterating(self, index: Index, scalar: Scalar) -> Self:
        return replace(
            self.deeper(),
            constants=(*self.constants, View.of_scalar(index.name, scalar)),
            indices=(*self.indices, index),
            repeats=self.repeats * max(index.extent, 1),
        )

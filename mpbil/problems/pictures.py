"""Targets that are pictures: 8 × 8 icons, read row by row as strings of 64 bits.

>>> icons = pictures(*ICONS)
>>> icons, icons.statistics.min_distance
(<TargetSet: 5 targets of 64 bits, given>, 24)
"""

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.kernels import pack
from mpbil.binary.targets import TargetSet, as_bits
from mpbil.core import Floats
from mpbil.errors import check_choice, check_whole

_SHEET = """
heart     ring      cross     arrow     stairs    smile     frown
.##..##.  ..####..  ##....##  ...##...  ......##  .######.  .######.
########  .######.  ###..###  ...##...  ......##  ########  ########
########  ##....##  .######.  ...##...  ....####  ##.##.##  ##.##.##
########  ##....##  ..####..  ...##...  ....####  ########  ########
.######.  ##....##  ..####..  ########  ..######  #.####.#  ########
..####..  ##....##  .######.  .######.  ..######  ##....##  ##....##
...##...  .######.  ###..###  ..####..  ########  ########  #.####.#
........  ..####..  ##....##  ...##...  ########  .######.  .######.
"""
DRAWINGS = frozendict(
    (name, "".join(rows).replace(".", "0").replace("#", "1"))
    for name, *rows in zip(*map(str.split, _SHEET.strip().splitlines()), strict=True)
)
ICONS = ("heart", "ring", "cross", "arrow", "stairs")  # far from each other
NEIGHBOURS = ("smile", "frown", "cross", "arrow")  # the faces are four pixels apart
PICTURES = frozendict(icons=ICONS, neighbours=NEIGHBOURS)


def pictures(*names: str) -> TargetSet:
    for name in names:
        check_choice("picture", name, DRAWINGS)
    return TargetSet([DRAWINGS[name] for name in names])


class Pitted:
    """The hills of some targets, with every other string sunk by 0 to `depth` bits.

    A string's pit is fixed, and says nothing about its neighbours'. So one flip is a poor guide
    to the slope, while the mean of many samples still shows it. The targets stay the only optima.

    >>> icons = pictures(*ICONS)
    >>> Pitted(icons, depth=6)(icons.bits)
    array([64., 64., 64., 64., 64.])
    """

    def __init__(self, targets: TargetSet, depth: int) -> None:
        self.targets, self.depth = targets, check_whole("depth", depth, 0, 1000)

    def __call__(self, strings: ArrayLike) -> Floats:
        bits = as_bits("strings", strings)
        smooth = self.targets(bits)
        mixed = np.zeros(smooth.size, dtype=np.uint64)
        for word in pack(np.atleast_2d(bits)):  # the mixing step of SplitMix64
            mixed = (mixed ^ word) + 0x9E3779B97F4A7C15
            mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9
            mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB
            mixed ^= mixed >> 31
        pits = (mixed % (self.depth + 1)).reshape(smooth.shape)
        pitted: Floats = smooth - pits * (smooth < self.targets.n_bits)
        return pitted

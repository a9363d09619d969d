"""Solves whole Sudoku corpora on a SIMD engine, on all cores and without the GIL.

>>> import ninefold
>>> puzzles = ninefold.generate(1000, seed=1)
>>> result = ninefold.solve(puzzles)
>>> result.grids.shape, set(result.status.tolist())
((1000, 81), {'unique'})

Wherever a call takes puzzles, they may be one string or grid, a list of them, an array or a CPU
tensor shaped ``(N, 81)`` or ``(N, 9, 9)``, or a pandas, polars or Arrow column. A blank is 0 in an
array. Other sizes are known by their number of cells.

Each call also takes the keywords of `Rules`, and ``threads``, which is all cores by default. The
module `hunt` looks for hard or sparse puzzles.
"""

from . import hunt
from ._arguments import ReadHints, Rules
from ._check import Finding, check
from ._convert import convert
from ._generate import generate
from ._grade import Graded, grade
from ._isomorphs import canon, shuffle
from ._native import VERSION as __version__
from ._rate import Explained, Measured, Rated, rate
from ._read import read, to_text
from ._reward import reward
from ._solve import Solved, solve
from ._split import Part, split
from ._trace import trace

__all__ = [
    "Explained",
    "Finding",
    "Graded",
    "Measured",
    "Part",
    "Rated",
    "ReadHints",
    "Rules",
    "Solved",
    "__version__",
    "canon",
    "check",
    "convert",
    "generate",
    "grade",
    "hunt",
    "rate",
    "read",
    "reward",
    "shuffle",
    "solve",
    "split",
    "to_text",
    "trace",
]

# The first call sets up some globals of the native module, and lets go of the GIL while it holds
# their locks. A fork from another thread would copy those locks, so that call is made here.
solve(shuffle(generate(1, seed=0, clues=70), seed=0))

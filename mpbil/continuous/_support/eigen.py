"""The smallest eigenpairs of a Laplacian, in a basis that is the same on every machine."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
lazy from scipy import linalg, sparse
lazy from scipy.sparse.csgraph import connected_components, dijkstra
lazy from scipy.sparse.linalg import LinearOperator, aslinearoperator, eigsh, splu

from mpbil.core import Floats, Ints

type Matrix = Any  # a numpy array or a scipy.sparse.csr_array; scipy is slow to import

TIE = 1e-9  # eigenvalues this close, on a spectrum of width 1, share one eigenspace
_NOISE = 1e-13  # and one this small is the solver's rounding
_SHIFT = 1e-6
_SMALL = 200  # up to this size a dense solver is the faster one


class Spectrum:
    """The lowest solutions of L v = λ M v, for L = D - W and a diagonal M that holds `mass`.

    With the degrees as the mass, λ is an eigenvalue of the normalised L, and v is D^-½ u.
    There are `count` of them, or one for each piece of a graph in up to `most_zeros` pieces.
    """

    def __init__(self, plain: Matrix, mass: Floats | Ints, count: int, most_zeros: int) -> None:
        self._null = root_mass(mass)
        self._count = min(count, len(mass))
        self.width = float((plain.diagonal() / self._null**2).max()) or 1.0  # roughly
        matrix = balanced(plain, self._null * np.sqrt(self.width))
        self._values, self._vectors = _smallest_eigenpairs(matrix, self._null, self._count)
        self._count = max(self._count, min(int((self._values < TIE).sum()), most_zeros))
        self.shares = np.maximum(self._values[: self._count], 0)  # of the width
        self.values = np.where(self.shares > _NOISE, self.shares * self.width, 0.0)

    def vectors(self, count: int, places: Floats) -> Floats:
        """The first eigenvectors, as columns. The nodes' `places` settle their signs and ties."""
        spread = places - places.mean(axis=0)
        spread = spread[:, np.argsort(-spread.std(axis=0), kind="stable")]
        guides = self._null[:, None] * np.column_stack([np.ones(len(places)), spread])
        basis: Floats = _fix_basis(self._values, self._vectors, guides, min(count, self._count))
        basis /= self._null[:, None]
        return basis


def root_mass(mass: Floats | Ints) -> Floats:
    return np.sqrt(np.where(mass > 0, mass, 1.0))


def balanced(matrix: Matrix, roots: Floats) -> Matrix:
    """`matrix` with each row and each column divided by its entry of `roots`."""
    return matrix * (1 / roots[:, None]) * (1 / roots)


def _smallest_eigenpairs(matrix: Matrix, null: Floats, count: int) -> tuple[Floats, Matrix]:
    """At least `count` eigenvalues, ascending, with eigenvectors as columns.

    `null` is the eigenvector of 0 on each connected piece. The whole null space is returned.
    """
    if isinstance(matrix, np.ndarray):
        last = min(count, len(matrix) - 1)  # one more tells whether the null space is whole
        values, vectors = linalg.eigh(matrix, subset_by_index=(0, last), check_finite=False)
        return np.linalg.eigh(matrix) if values[-1] < TIE else (values, vectors)

    # Lanczos misses repeated eigenvalues, so each connected piece is solved alone.
    matrix = matrix.tocsr()
    pieces, piece_of = connected_components(matrix != 0, directed=False)
    norms = np.sqrt(np.bincount(piece_of, null**2))
    if pieces >= count:
        entries = null / norms[piece_of], (np.arange(len(null)), piece_of)
        return np.zeros(pieces), sparse.csc_array(entries)
    order = piece_of.argsort(kind="stable")
    members = np.split(order, np.cumsum(np.bincount(piece_of))[:-1])
    solved = [_solve_piece(matrix[rows][:, rows], count - pieces + 1) for rows in members]
    values = np.concatenate([values for values, _ in solved])
    blocks = sparse.block_diag([sparse.coo_array(vectors) for _, vectors in solved], format="csr")
    smallest = values.argsort(kind="stable")[:count]
    return values[smallest], blocks[:, smallest].toarray()[order.argsort()]


def _solve_piece(matrix: Matrix, count: int) -> tuple[Floats, Floats]:
    size = matrix.shape[0]
    if size <= max(_SMALL, 3 * count):
        return linalg.eigh(matrix.toarray(), subset_by_index=(0, min(count, size) - 1))
    options: dict[str, Any] = {"v0": _irregular(size, 0), "tol": 1e-6}
    # A thick graph, as in many dimensions, is dear to factorise, but Lanczos converges on it fast.
    hops = dijkstra(abs(matrix), indices=[0], unweighted=True)[0].astype(np.intp)
    if np.bincount(hops).max() > 10 * size**0.5:
        # An odd power keeps the order and widens the top gaps, so there is less to orthogonalise.
        power = 3 if size > 200 * count else 1
        flipped = (sparse.eye_array(size) - matrix).tocsr()
        flipped.indices, flipped.indptr = sparse.safely_cast_index_arrays(flipped)
        raised, vectors = eigsh(aslinearoperator(flipped) ** power, count, which="LA", **options)
        return 1 - np.sign(raised) * np.abs(raised) ** (1 / power), vectors
    shifted = (matrix + _SHIFT * sparse.eye_array(size)).tocsc()
    factors = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    inverse: Any = LinearOperator(shape=matrix.shape, matvec=factors.solve, dtype=float)
    values, vectors = eigsh(matrix, count, sigma=-_SHIFT, OPinv=inverse, **options)
    return values, vectors


def _fix_basis(values: Floats, vectors: Matrix, guides: Floats, count: int) -> Floats:
    """The first `count` eigenvectors, with signs and ties settled by a rule.

    Each eigenspace gets the basis that Gram-Schmidt makes of the guides' projections on it. With
    the coordinates as guides, separate groups are laid out in the map as they lie in space.
    """
    edges = [0, *(np.flatnonzero(np.diff(values) > TIE) + 1), len(values)]
    columns = []
    for first, end in pairwise(edges):
        if first >= count:
            break
        space = vectors[:, first:end]
        basis = np.empty((0, end - first))
        for guide in _then_irregular(guides):
            rest = space.T @ guide
            for _ in range(2):  # the second pass removes the rounding of the first
                rest = rest - (basis @ rest) @ basis
            if (length := np.linalg.norm(rest)) > 1e-6 * np.linalg.norm(guide):
                basis = np.vstack([basis, rest / length])
            if len(basis) == min(end, count) - first:
                break
        columns.append(space @ basis.T)
    return np.hstack(columns)


def _then_irregular(guides: Floats) -> Iterator[Floats]:
    yield from guides.T
    for index in range(2 * len(guides) + 10):
        yield _irregular(len(guides), index)


def _irregular(size: int, index: int) -> Floats:
    """A fixed vector with no pattern that an eigenspace could be orthogonal to."""
    return np.random.default_rng(index).random(size) - 0.5

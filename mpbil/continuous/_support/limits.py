"""The largest requests that the continuous engine accepts."""

from mpbil.errors import InputError

MAX_POINTS = 50_000
MAX_GROUPS = 500
MAX_IMPROVISATIONS = 2_000_000
MAX_NUMBERS = 15_000_000  # points times dimensions, held at once


def check_size(name: str, points: int, dims: int, each: int | None = None) -> None:
    """A point holds `each` numbers: its coordinates, unless the algorithm keeps more for it."""
    if points > (limit := MAX_NUMBERS // (each or dims)):
        raise InputError(
            "too_many_coordinates",
            "{name}: {points} points in {dims} dimensions are too many. Use at most {limit}.",
            name=name,
            points=points,
            dims=dims,
            limit=limit,
        )

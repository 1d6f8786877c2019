"""The largest requests that the continuous engine accepts."""

from mpbil.errors import InputError

MAX_POINTS = 50_000
MAX_GROUPS = 500
MAX_IMPROVISATIONS = 2_000_000
MAX_NUMBERS = 15_000_000  # points times dimensions, held at once


def check_size(name: str, points: int, dims: int) -> None:
    if points * dims > MAX_NUMBERS:
        raise InputError(
            "too_many_coordinates",
            "{name}: {points} points in {dims} dimensions are too many. Use at most {limit}.",
            name=name,
            points=points,
            dims=dims,
            limit=MAX_NUMBERS // dims,
        )

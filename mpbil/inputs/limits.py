"""How much a file may hold. A server passes tighter limits than these."""

from dataclasses import dataclass

from mpbil.binary._support.limits import MAX_BITS, MAX_TARGETS
from mpbil.continuous._support.limits import MAX_POINTS
from mpbil.continuous._support.problem import MAX_DIMS
from mpbil.errors import InputError


@dataclass(frozen=True)
class Limits:
    max_bytes: int = 64_000_000
    max_unpacked_bytes: int = 64_000_000  # of a workbook, which is a zip archive
    max_targets: int = MAX_TARGETS
    max_bits: int = MAX_BITS
    max_points: int = MAX_POINTS
    max_dims: int = MAX_DIMS

    def shape(self, bits: bool) -> tuple[int, int]:
        """The most rows and columns, of targets or of points."""
        return (self.max_targets, self.max_bits) if bits else (self.max_points, self.max_dims)

    def check_bytes(self, size: int) -> None:
        if size > self.max_bytes:
            raise InputError(
                "file_large",
                "The file is larger than the limit of {limit} MB. Use a smaller one.",
                limit=f"{self.max_bytes / 1e6:g}",
            )

    def check_unpacked(self, size: int) -> None:
        if size > self.max_unpacked_bytes:
            raise InputError(
                "workbook_large",
                "Unpacked, the workbook is larger than the limit of {limit} MB. Save the data as "
                "CSV.",
                limit=f"{self.max_unpacked_bytes / 1e6:g}",
            )


LIBRARY_LIMITS = Limits()


def check_shape(rows: int, columns: int, max_rows: int, max_columns: int) -> None:
    if rows > max_rows or columns > max_columns:
        raise too_much_data(max_rows, max_columns)


def too_much_data(max_rows: int, max_columns: int) -> InputError:
    return InputError(
        "too_much_data",
        "There is too much data: the limit is {rows} rows of {columns} values. Use a part of it.",
        rows=max_rows,
        columns=max_columns,
    )

"""A comma between digits may mark decimals, thousands or the next number. We never guess."""

from mpbil.errors import InputError


def ambiguous_comma(left: str, right: str) -> InputError:
    return InputError(
        "ambiguous_comma",
        "{left},{right} can be one number or two. Write {left}.{right} for one, or "
        "{left}, {right} with a space for two.",
        left=left,
        right=right,
    )


def ambiguous_number(text: str) -> InputError:
    return InputError(
        "ambiguous_number",
        "{text} can be read in two ways. Write {decimal} or {whole}.",
        text=text,
        decimal=text.replace(",", "."),
        whole=text.replace(",", ""),
    )

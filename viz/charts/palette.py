"""Colours that hold in light and dark and for colour-blind viewers (after Okabe and Ito)."""

INK, PAPER = "ink", "paper"  # the theme's text and background, which only the browser knows
BLACK = "#000000"
GREY = "#8a939e"
BLUE = "#2277bb"
SKY = "#56b4e9"
ORANGE = "#e69f00"
RED = "#d55e00"
GREEN = "#009e73"
PINK = "#cc79a7"
NAVY = "#0d3566"  # a tile's 1
MIST = "#e4ecf5"  # a tile's 0, and a quiet ground behind marks
SLATE = "#58626e"  # points that are in no group
SILVER = "#c6ccd3"  # marks that should recede

# What a colour turns into on dark paper.
ON_DARK = frozendict(
    {
        BLUE: "#3f97e0",
        SKY: "#9bd7f8",
        RED: "#f0742a",
        GREEN: "#17b88a",
        NAVY: "#d3e8ff",
        MIST: "#222f40",
        SLATE: "#b9c2cc",
        SILVER: "#4d5763",
    }
)
NAMED = frozendict(
    grey=GREY, blue=BLUE, sky=SKY, orange=ORANGE, red=RED, green=GREEN, pink=PINK, navy=NAVY
)

# Six colours and five shapes, cycled together, tell thirty groups apart.
GROUP_COLORS = (BLUE, ORANGE, GREEN, PINK, RED, SKY)
GROUP_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross")

# Even stops for a layer's `value` column, from 0 to 1.
DIVERGING = (BLUE, SILVER, RED)


def group_color(group: int) -> str:
    return SLATE if group < 0 else GROUP_COLORS[group % len(GROUP_COLORS)]


def css(color: str) -> str:
    if color in (INK, PAPER):
        return f"var(--{color})"
    return f"light-dark({color},{ON_DARK[color]})" if color in ON_DARK else color

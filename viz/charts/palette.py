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

# Six colours and five shapes, cycled together, tell thirty groups apart.
GROUP_COLORS = (BLUE, ORANGE, GREEN, PINK, RED, SKY)
GROUP_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross")

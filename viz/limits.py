"""The largest problems that the app takes. docs/deployment.md lists them."""

MAX_BITS = 1000
MAX_TARGETS = 200
MAX_POINTS = 5000
MAX_DIMS = 50
MAX_NUMBERS = 50_000  # points × dimensions of one's own cloud
MAX_UPLOAD_MB = 2
MAX_FORMULA = 2000
MAX_CLICKS = 40

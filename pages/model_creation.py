"""Only strings unlike the founders found models."""

from viz.ui import shell, stage

stage.show(
    shell.guard(),
    in_view=("preset", "creation_factor"),
    folded=(
        "wave",
        "population",
        "first_population",
        "compare_with",
        "max_models",
        "initial_blend",
        *stage.TARGET_KNOBS,
    ),
)

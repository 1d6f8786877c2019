from viz.runs.bit_problem import targets_of

__all__ = ["targets_of"]

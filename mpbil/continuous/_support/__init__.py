"""What the stages stand on: the counted problem, eigen-solvers and large graphs."""

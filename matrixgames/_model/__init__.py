"""A `Game` as the solvers see it: checked rules, compiled rules, and the graph of its states."""

"""From patterns to minimal automata, and from constraints to lattices."""

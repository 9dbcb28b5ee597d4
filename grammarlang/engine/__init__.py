"""Automata and lattices as flat arrays, and the compiled loops over them."""

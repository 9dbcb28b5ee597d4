"""Loading a grammar, and running its phases."""

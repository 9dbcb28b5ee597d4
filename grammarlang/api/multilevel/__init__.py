"""Checking and running a grammar with several levels, or with typed tableaux."""

"""The declarations of a grammar with several levels, or with typed tableaux."""

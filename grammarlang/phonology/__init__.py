"""The values that every phase shares: inventories, patterns, data, grammars and models."""

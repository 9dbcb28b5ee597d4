"""How grammars are learned."""

"""A declarative language and compiler for phonological grammars."""

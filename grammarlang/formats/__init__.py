"""Reading the files that a grammar names: word lists, tables and feature charts."""

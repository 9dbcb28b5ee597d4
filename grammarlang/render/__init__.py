"""Tables and diagnostics on the terminal and in files."""

"""The rules of each puzzle, and their files. Everything else is checked against these."""

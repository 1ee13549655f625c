"""Puzzles and claims as Boolean transition systems."""

"""Machine-check gadgets and solve puzzles."""

__version__ = "0.1.0"

"""Exhaustive search on the rules. It shares no code with the encoders."""

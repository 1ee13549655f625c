"""Tries the reduction on random instances, for the tests and for results/."""

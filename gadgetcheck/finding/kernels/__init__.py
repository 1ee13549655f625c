"""The inner loops of the searches, for Numba to compile. They allocate and raise nothing."""

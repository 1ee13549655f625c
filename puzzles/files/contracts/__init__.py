"""Contracts: what a role demands of any gadget, said at its ports alone."""

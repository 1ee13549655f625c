"""Search on sets of positions, each kept as a binary decision diagram by OxiDD."""

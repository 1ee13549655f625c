"""What every family shares: cells and moves, conditions, games, ports and claims."""

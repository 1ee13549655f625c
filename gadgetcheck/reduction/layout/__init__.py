"""Draw an oriented Subway Shuffle graph as a 1x1 Rush Hour board."""

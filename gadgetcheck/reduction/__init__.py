"""From constraint logic to Subway Shuffle to 1x1 Rush Hour, and solutions back and forth."""

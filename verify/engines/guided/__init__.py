"""Search towards the goal, by what the table of steps says about how pieces move."""

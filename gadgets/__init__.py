"""The gadget library, gluing and the reductions."""

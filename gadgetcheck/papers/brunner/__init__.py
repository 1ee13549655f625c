"""The checkable statements of "1x1 Rush Hour with Fixed Blocks is PSPACE-complete"."""

"""What a gadget shows at its ports: events or traversals, as automata and as watchers."""

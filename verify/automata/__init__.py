"""Five things to do with a labelled graph: explore, shortest, determinise, minimise, difference.

A *graph* is a function from a node to its edges, so it is worked out only as far as it is asked.
Read as an automaton, it allows the sequence of labels along any path, less those that are HIDDEN.
To mark a node, as winning for instance, give it a loop with a label of its own.
"""

from verify.automata.graphs import HIDDEN, Edges, Graph, Listing, Route, explore, reached, shortest
from verify.automata.languages import Minimal, Subsets, determinise, difference, minimise

__all__ = [
    "HIDDEN",
    "Edges",
    "Graph",
    "Listing",
    "Minimal",
    "Route",
    "Subsets",
    "determinise",
    "difference",
    "explore",
    "minimise",
    "reached",
    "shortest",
]

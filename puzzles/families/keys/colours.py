"""The tokens of a Subway Shuffle file, and the spelling of their colours."""

import re
from collections.abc import Collection

from puzzles.errors import InputError, quoted, suggestion
from puzzles.families.keys.graphs import Edge
from puzzles.text.documents import NAME, Table
from puzzles.text.lookalikes import plain


def read_tokens(document: Table, vertices: Collection[str]) -> dict[str, str]:
    """Each token's colour by its vertex."""
    if not document.get("tokens", dict) and not document.tables("ports"):
        raise document.error("there are no [tokens]; list each colour's vertices", "tokens")
    table = document.table("tokens")
    tokens: dict[str, str] = {}
    for colour in table.data:
        if not re.fullmatch(NAME, colour):
            raise table.error(
                f"{quoted(colour)} cannot be a colour; use letters and digits", colour
            )
        for vertex in map(str.strip, table.texts(colour)):
            if vertex not in vertices:
                hint = suggestion(vertex, vertices) or "; list it under isolated if that is meant"
                cause = f"a token is on {quoted(vertex)}, which no edge has{hint}"
                raise table.error(cause, vertex)
            if vertex in tokens:
                raise table.error(f"{quoted(vertex)} holds two tokens; remove one", colour)
            tokens[vertex] = colour.lower()
    # Vertices are numbered in this order, which must not depend on their colours.
    return {vertex: tokens[vertex] for vertex in vertices if vertex in tokens}


def respelt(edge: Edge, declared: Collection[str]) -> Edge:
    """The edge with its colour spelt as the tokens spell it, British or American."""
    if edge.colour not in declared:
        typed = plain(edge.colour)
        for one, other in (("gray", "grey"), ("color", "colour")):
            for colour in (typed.replace(one, other), typed.replace(other, one)):
                if colour in declared:
                    return edge._replace(colour=colour)
    return edge


def refuse_misspelt_colours(edges: Collection[Edge], declared: Collection[str]) -> None:
    """An edge of a colour that no token has is legal, so only a near miss is an error."""
    strays = {edge.colour: edge for edge in edges if edge.colour not in declared}
    for colour, edge in list(strays.items())[:50]:
        # Numbered colours, such as line1 and line2, are alike on purpose.
        words = [
            each for each in declared if each.rstrip("0123456789") != colour.rstrip("0123456789")
        ]
        if "did you mean" in (hint := suggestion(colour, sorted(words))):
            raise InputError(
                f"edge {quoted(str(edge))}: no token has the colour {quoted(colour)}{hint}"
            )

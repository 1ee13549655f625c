"""Predicates as files write them, with a remark on each word that could be taken two ways."""

from puzzles.model.conditions import Condition
from puzzles.model.open_puzzle import OpenPuzzle
from puzzles.model.predicates import bare_words, parse
from puzzles.model.vocabulary import RESERVED, Vocabulary
from puzzles.text.documents import Table


def read_predicate(words: Vocabulary, table: Table, text: str, what: str) -> Condition:
    with table.reading(text, what):
        condition = words.condition(text)
    remark_on_states(words, table, text)
    return condition


def remark_on_states(words: Vocabulary, table: Table, text: str) -> None:
    """A machine's states may have any names, and each also names a position."""
    states = words.puzzle.named_states if isinstance(words.puzzle, OpenPuzzle) else ()
    for word in dict.fromkeys(bare_words(parse(text))) if states else ():
        if word in states and word in RESERVED:
            cause = f"{word} is a keyword, and also a state of this machine"
            table.doubt(f"{cause}; write in({word}) for the state, or rename it", text)
        elif word in states:
            cause = f"the bare name {word} also says that the agent is outside"
            table.warn(f"{cause}; write in({word}), or in({word}) and at(outside)", text)

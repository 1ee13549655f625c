"""The syntax of predicates: atoms joined by `and`, `or`, `not` and brackets."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from puzzles.errors import InputError, quoted
from puzzles.model.conditions import Condition, Not, all_of, any_of

MAX_LENGTH = 1_000_000
MAX_NESTING = 50
KEYWORDS = ("and", "or", "not")
_TOKEN = re.compile(r"[\w.]+|\S")
_WORD = re.compile(r"[\w.]+")


class Atom(NamedTuple):
    name: str
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})" if self.arguments else self.name


class Compound(NamedTuple):
    keyword: str
    parts: tuple["Predicate", ...]

    def __str__(self) -> str:
        texts = [
            str(part) if isinstance(part, Atom) or part.keyword == "not" else f"({part})"
            for part in self.parts
        ]
        return f"not {texts[0]}" if self.keyword == "not" else f" {self.keyword} ".join(texts)


Predicate = Atom | Compound


@lru_cache(maxsize=1024)
def parse(text: str) -> Predicate:
    if len(text) > MAX_LENGTH:
        raise InputError(f"a predicate may have {MAX_LENGTH:,} characters; split it with [define]")
    parser = _Parser(text)
    predicate = parser.disjunction(0)
    parser.expect("", '"and", "or" or the end')
    return predicate


def substitute(predicate: Predicate, replace: Callable[[Atom], Predicate]) -> Predicate:
    if isinstance(predicate, Atom):
        return replace(predicate)
    return Compound(predicate.keyword, tuple(substitute(p, replace) for p in predicate.parts))


def bare_words(predicate: Predicate) -> Iterator[str]:
    """The atoms that have no arguments: keywords, definitions and states."""
    if isinstance(predicate, Compound):
        yield from (word for part in predicate.parts for word in bare_words(part))
    elif not predicate.arguments:
        yield predicate.name


def meaning(predicate: Predicate, of_atom: Callable[[Atom], Condition]) -> Condition:
    if isinstance(predicate, Atom):
        return of_atom(predicate)
    parts = [meaning(part, of_atom) for part in predicate.parts]
    if predicate.keyword == "not":
        return Not(parts[0])
    return all_of(parts) if predicate.keyword == "and" else any_of(parts)


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = ["", *reversed(_TOKEN.findall(text))]

    def accept(self, token: str) -> bool:
        found = self.tokens[-1] == token
        if found and token:
            self.tokens.pop()
        return found

    def expect(self, token: str, wanted: str) -> None:
        if not self.accept(token):
            raise self.unexpected(wanted)

    def unexpected(self, wanted: str) -> InputError:
        found = quoted(self.tokens[-1]) if self.tokens[-1] else "the end"
        return InputError(f"expected {wanted}, found {found}")

    def word(self, wanted: str) -> str:
        if not _WORD.fullmatch(self.tokens[-1]):
            raise self.unexpected(wanted)
        return self.tokens.pop()

    def chain(self, keyword: str, operand: Callable[[], Predicate]) -> Predicate:
        parts = [operand()]
        while self.accept(keyword):
            parts.append(operand())
        return parts[0] if len(parts) == 1 else Compound(keyword, tuple(parts))

    def disjunction(self, depth: int) -> Predicate:
        return self.chain("or", lambda: self.chain("and", lambda: self.operand(depth)))

    def operand(self, depth: int) -> Predicate:
        if depth > MAX_NESTING:
            raise InputError(f"a predicate may nest {MAX_NESTING} deep; flatten it")
        if self.accept("not"):
            return Compound("not", (self.operand(depth + 1),))
        if self.accept("("):
            inner = self.disjunction(depth + 1)
            self.expect(")", '")"')
            return inner
        if self.tokens[-1] in KEYWORDS:
            raise self.unexpected("an atom such as empty(v)")
        name = self.word("an atom such as empty(v)")
        if not self.accept("("):
            return Atom(name)
        arguments = [self.word("a name")]
        while self.accept(","):
            arguments.append(self.word("a name"))
        self.expect(")", '"," or ")"')
        return Atom(name, tuple(arguments))

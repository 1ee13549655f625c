"""Collections of Sokoban levels, as in .xsb and .sok files: boards, with notes between them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

from puzzles.errors import InputError, quoted
from puzzles.families.keys.boards import BadCell
from puzzles.families.sokoban import AGENT, MARKS, Sokoban, squared
from puzzles.importers.options import Found, Numbered, Options, apply_options
from puzzles.model.grid import WAYS, cell_name

# A row with a slip in it must spoil its level, rather than pass for a note.
_DAMAGED = re.compile(r"[-_*\s\d]*+#[^#]*+#.*|[^;:'\"A-Za-z]*#")
_WORD = re.compile(r"[^\W\d_pPbB]{2}")  # Some write p and b for the agent and a box.
_RUN_LENGTH = re.compile(r"[-#@+$*._ \d|()]*")
_TITLE = re.compile(r"(?i)title\s*:\s*(.*)")


def scan_levels(lines: Iterable[Numbered], options: Options) -> Iterator[Found]:
    """A title may stand below its board, so each level waits for the notes that follow it."""
    rows: list[Numbered] = []
    heading: list[str] = []
    notes: list[str] = []
    number = 0
    tidied = ((line, text.rstrip()) for line, text in lines)
    runs = (list(run) for _, run in groupby(tidied, lambda line: _is_row(line[1])))
    for run in chain(runs, [[]]):
        if run and (not _is_row(run[0][1]) or all(_is_ornament(text) for _, text in run)):
            notes += (text.strip("; \t") or text for _, text in run if not _is_row(text))
            continue
        paragraphs = [list(each) for has_text, each in groupby(notes, bool) if has_text] or [[]]
        # Notes that touch a board are its own. Between two, they follow the file's custom.
        is_own = "" in notes or not run or (_titles(notes) and not _titles(heading))
        below = paragraphs.pop(0) if rows and any(notes[:1]) and is_own else []
        if rows:
            yield _level(number, rows, _title(heading, below), options)
        rows, heading, notes, number = run, paragraphs[-1] if paragraphs else [], [], number + 1


def _is_row(text: str) -> bool:
    return bool(text) and (not text.strip(MARKS) or bool(_DAMAGED.fullmatch(text)))


def _is_ornament(text: str) -> bool:
    is_plain = "#" not in text or len({*text.strip()}) == 1 or bool(_WORD.search(text))
    return is_plain and "@" not in text and "$" not in text


def _titles(notes: Iterable[str]) -> list[str]:
    return [match[1] for text in notes if (match := _TITLE.fullmatch(text))]


def _title(heading: Sequence[str], below: Sequence[str]) -> str:
    plain = [text for text in heading if not re.match(r"[A-Za-z -]*:|;", text)]
    titles = _titles([*below, *heading]) or [" ".join(plain if len(plain) < 3 else plain[-1:])]
    return titles[0]


def _level(number: int, rows: Sequence[Numbered], title: str, options: Options) -> Found:
    first, texts = rows[0][0], [text for _, text in rows]
    try:
        if any(_RUN_LENGTH.fullmatch(text) and text.strip(MARKS) for text in texts):
            raise InputError("run-length rows, as in 4#, are not read; write every square")
        level = Sokoban(squared(texts))
        level.title = title
        level.check_agent()
        level.check_boxes()
        margin = max(map(len, texts)) - level.width
        _check_walls(level, [len(text) - margin for text in texts])
        return first, apply_options(level, options)
    except InputError as error:
        line = first + (error.line - 1 if isinstance(error, BadCell) and error.line else 0)
        name = f" ({quoted(title)})" if title not in ("", str(number)) else ""
        return first, InputError(f"level {number}{name}: {error.cause}", line=line)


def _check_walls(level: Sokoban, lengths: Sequence[int]) -> None:
    """Published levels are walled in, so one that is not has lost a row or a part of one."""
    pending = [divmod(level.start.index(AGENT), level.width)]
    seen = set(pending)
    for row, column in pending:
        for r, c in ((row + down, column + right) for down, right in WAYS.values()):
            if not (0 <= r < level.height and 0 <= c < lengths[r]):
                cause = f"it is open beside {cell_name((row, column))}, so a row may be lost or cut"
                raise BadCell(f"{cause}; wall it in with #", line=row + 1)
            if level.drawn[r][c] != "#" and (r, c) not in seen:
                seen.add((r, c))
                pending.append((r, c))

"""Text in, however it was saved."""

import codecs
import io
import os
import sys
from collections.abc import Iterator

from puzzles.errors import InputError, plain_reason
from puzzles.text.limits import MAX_CHARACTERS, past_limit
from puzzles.text.sources import FilePath, note

STANDARD_INPUT = "-"
_CHUNK = 1 << 16
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
    "cp1252", "ascii",
)  # fmt: skip
_BINARY = "this is binary data, not text; save the puzzle as plain text or CSV"
_CONTROLS = dict.fromkeys(code for code in range(32) if chr(code) not in "\t\n\r\f\x1a")


def _decoded(stream: io.BufferedIOBase) -> Iterator[str]:
    """The text as it arrives. A chunk of ASCII or UTF-8 says nothing sure about the next."""
    import chardet

    encoding: str | None = "ascii"
    while chunk := stream.read1(_CHUNK):
        chunk += b"" if chunk[-1:].isascii() else stream.readline(_CHUNK)  # Split no character.
        if encoding in ("ascii", "utf-8"):
            found = chardet.detect(chunk.rstrip(b"\x1a"), include_encodings=_ENCODINGS)
            if (encoding := found["encoding"]) is None:
                raise InputError(_BINARY)
            decoder = codecs.getincrementaldecoder(encoding)("replace")
        yield decoder.decode(chunk)


def load_decoder() -> None:
    """Its tables take time and memory, which are no part of what a limit allows for reading."""
    list(_decoded(io.BytesIO(b"some text")))


def _chunks(stream: io.BufferedIOBase) -> Iterator[str]:
    """The same, with every kind of line end made a newline."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for text in _decoded(stream):
        if len(text.translate(_CONTROLS)) < len(text):
            raise InputError(_BINARY)
        # Files that were joined end to end have a byte-order mark at each seam.
        yield newlines.decode(text.replace("\ufeff", "").replace("\x1a", ""))
    yield newlines.decode("", final=True)


def source_name(path: FilePath) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def _read_chunks(path: FilePath) -> Iterator[str]:
    note("/dev/stdin" if path == STANDARD_INPUT else path)
    try:
        if path == STANDARD_INPUT:
            if sys.stdin is None:
                raise InputError("it is closed; name a file")
            yield from _chunks(sys.stdin.buffer)  # type: ignore[arg-type]
        else:
            with open(path, "rb") as stream:
                yield from _chunks(stream)
    except InputError as error:
        raise error.at(source_name(path)) from None
    except FileNotFoundError:
        raise InputError(f"no such file{_similar_file(path)}", source_name(path)) from None
    except IsADirectoryError:
        raise InputError("this is a folder; name a file in it", source_name(path)) from None
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot be read: {plain_reason(error)}", source_name(path)[:200]
        ) from None


def _similar_file(path: FilePath) -> str:
    from difflib import get_close_matches

    folder, name = os.path.split(path)
    try:
        close = get_close_matches(name, os.listdir(folder or ".")[:5000], n=1, cutoff=0.8)
    except OSError:
        close = []
    return f' (did you mean "{os.path.join(folder, close[0])}"?)' if close else "; check the path"


def read_text(path: FilePath) -> str:
    parts, size = [], 0
    for text in _read_chunks(path):
        parts.append(text)
        if (size := size + len(text)) > MAX_CHARACTERS:
            raise past_limit("the file", MAX_CHARACTERS, "characters").at(source_name(path))
    return "".join(parts)


def read_lines(path: FilePath) -> Iterator[str]:
    """The lines without their ends, in constant memory."""
    begun: list[str] = []
    size = 0
    for text in _read_chunks(path):
        *whole, rest = text.split("\n")
        if whole:
            whole[0] = "".join([*begun, whole[0]])
            begun, size = [], 0
            yield from whole
        begun.append(rest)
        if (size := size + len(rest)) > MAX_CHARACTERS:
            raise past_limit("a line", MAX_CHARACTERS, "characters").at(source_name(path))
    if size:
        yield "".join(begun)


def split_lines(text: str) -> Iterator[str]:
    """The lines of text that is already in memory, as `read_lines` would give them."""
    for line in io.StringIO(text.replace("\ufeff", ""), newline=None):
        yield line.removesuffix("\n")

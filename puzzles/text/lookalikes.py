"""What word processors and web pages do to dashes, bars, dots and spaces, undone."""

_LOOKALIKES = {
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2500\u2501",
    "|": "\u00a6\u01c0\u2223\u2502\u2503\u2551",
    "=": "\u2550",
    ".": "\u00b7\u2022\u2219\u22c5",
    "*": "\u2217",
    "+": "\u250c\u2510\u2514\u2518\u251c\u2524\u252c\u2534\u253c\u2554\u2557\u255a\u255d",
    '"': "\u201c\u201d",
    ">": "\u2192\u21d2",
    "": "\u200b\u200c\u200d\u2060\u00ad",
}
_PLAIN = {ord(char): plain for plain, chars in _LOOKALIKES.items() for char in chars}


def plain(text: str) -> str:
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFKC", text.translate(_PLAIN))

"""Any text, spelt so that LaTeX prints it and obeys none of it, with only TikZ loaded."""

import unicodedata

from puzzles.errors import printable

_SYMBOLS = {
    **{char: "\\" + char for char in "#$%&_{}"},
    # Braces keep these from forming ligatures.
    **{char: f"{{{char}}}" for char in "-,!?"},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\`{}", "'": "{'}",
    '"': r"\texttt{\char34}", "→": r"$\to$", "←": r"$\gets$", "↔": r"$\leftrightarrow$",
    "…": r"\dots{}", "\N{EN DASH}": "{--}", "—": "{---}", "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{RIGHT SINGLE QUOTATION MARK}": "{'}", "“": "{``}", "”": "{''}", "·": r"$\cdot$",
    "ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ø": r"\o{}",
    "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "¬": r"$\neg$", "≤": r"$\le$", "≥": r"$\ge$",
}  # fmt: skip
_SYMBOLS |= {
    char: f"$\\{name.title() if char.isupper() else name}$"
    for char in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    for name in [unicodedata.name(char).split()[-1].lower().replace("lamda", "lambda")]
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc", strict=True)
)  # fmt: skip


def tex_text(words: str) -> str:
    return "".join(map(_spell, unicodedata.normalize("NFC", printable(words))))


def _spell(char: str) -> str:
    if char in _SYMBOLS or char.isascii():
        return _SYMBOLS.get(char, char)
    parts = unicodedata.normalize("NFD", char)
    letter, mark = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and mark in _ACCENTS:
        return f"\\{_ACCENTS[mark]}{{{letter}}}"
    # pdfLaTeX stops at a character for which it has no font, so there it gets its code in a box.
    code = f"{ord(char):04X}"
    box = rf"\resizebox{{!}}{{.7em}}{{\fbox{{\vbox{{\hbox{{{code[:-2]}}}\hbox{{{code[-2:]}}}}}}}}}"
    return rf"\ifdefined\Umathchar {char}\else{box}\fi{{}}"

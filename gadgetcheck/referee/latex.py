"""A report as LaTeX, in one file that compiles by itself and that a paper can \\input."""

from collections.abc import Iterable

from gadgetcheck.pictures.tex_text import tex_text
from gadgetcheck.pictures.to_tikz import tikz_picture, unit_of
from gadgetcheck.referee.blocks import Block, Figure, Heading, Items, Paragraph, Row, paragraphs
from puzzles.errors import InputError

# In TeX's points. A figure shrinks to this height, and to the width of the text.
TALLEST = 400
SIZES = {1: r"\Large", 2: r"\large", 3: r"\normalsize"}

# The headings are our own, so that they fit any class, and stay out of the paper's contents.
_HEAD = r"""% Written by `gadgetcheck paper`. Do not edit.
% Compile this file by itself, or \input it in a paper that loads tikz.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\gadgetcheckend{}\else
  \documentclass{article}
  \usepackage{tikz}\IfFileExists{lmodern.sty}{\usepackage{lmodern}\usepackage[T1]{fontenc}}{}
  \usepackage[margin=1in]{geometry}
  \def\gadgetcheckend{\end{document}}
  \begin{document}
\fi
\begingroup\raggedright\parskip=0.4\baselineskip
\def\gadgetcheckheading#1{\par\addvspace{0.8\baselineskip}{\bfseries#1\par}\nobreak}
\ifdefined\gadgetcheckbox\else\newsavebox\gadgetcheckbox\fi
\def\gadgetcheckfigure#1#2{\leavevmode
  \begin{minipage}[b]{\ifdim#1>\linewidth\linewidth\else#1\fi}\raggedright
    \ifdefined\tikzpicture\resizebox{\linewidth}{!}{\box\gadgetcheckbox}\else Load tikz to see:\fi
    \par\footnotesize#2\end{minipage}\hskip 1em\relax}
"""


def write_latex(blocks: Iterable[Block]) -> str:
    return _HEAD + "".join(map(_block, blocks)) + "\\par\\endgroup\n\\gadgetcheckend\n"


def _text(words: str) -> str:
    return r"\newline{}".join(map(tex_text, paragraphs(words)))


def _block(block: Block) -> str:
    """All but a figure begin with a blank line, so figures that follow each other share a row."""
    if isinstance(block, Heading):
        return f"\n\\gadgetcheckheading{{{SIZES[block.level]} {_text(block.text)}}}\n"
    if isinstance(block, Paragraph):
        return f"\n{_paragraph(block)}\\par\\nopagebreak\n"
    if isinstance(block, Figure):
        return _figure(block)
    items = map(_paragraph, block.items) if isinstance(block, Items) else map(_claim, block.rows)
    listed = "".join(f"\\item\\relax {item}\n" for item in items)
    return f"\n\\begin{{itemize}}\n{listed}\\end{{itemize}}\n\n"


def _paragraph(paragraph: Paragraph) -> str:
    return (paragraph.lead and rf"\textbf{{{_text(paragraph.lead)}}} ") + _text(paragraph.text)


def _claim(row: Row) -> str:
    details = row.written, row.scope and f"Scope: {row.scope}", row.replay and f"See {row.replay}"
    small = "".join(rf"\newline {_text(each)}" for each in details if each)
    return rf"{_paragraph(Paragraph(f'{row.verdict}:', row.claim))}{{\footnotesize{small}\par}}"


def _figure(figure: Figure) -> str:
    try:
        picture = tikz_picture(figure.scene, figure.state)
    except InputError:
        return _block(Paragraph("", f"{figure.caption}: too large for TeX; see {figure.path}."))
    size = (figure.scene.high - figure.scene.low) * unit_of(figure.scene)
    width = size.real * min(1, TALLEST / size.imag)
    # As a macro's argument, a large picture would fill TeX's memory.
    boxed = f"\\setbox\\gadgetcheckbox\\hbox{{\\ifdefined\\tikzpicture\n{picture}\\fi}}%\n"
    return f"{boxed}\\gadgetcheckfigure{{{width:.0f}pt}}{{{_text(figure.caption)}}}%\n"

"""The report for the referee. A checked paper becomes blocks, which Markdown and LaTeX render."""

import json
from typing import Any

from gadgetcheck.referee.latex import write_latex
from gadgetcheck.referee.markdown import write_markdown
from gadgetcheck.referee.outline import Outline
from gadgetcheck.results import Result
from gadgetcheck.statements import CheckedPaper, CheckedStatement
from verify.certificates.writing import NOT_OF_THE_ANSWER

FORMAT = 1
PAGE, DATA, APPENDIX = "README.md", "paper.json", "appendix.tex"


def report_files(checked: CheckedPaper) -> dict[str, str]:
    """The text of each file, by its path. Timings are left out, so that reports can be compared."""
    outline, paper = Outline(checked), checked.paper
    data = {
        key: getattr(paper, key)
        for key in ("title", "authors", "source", "provenance", "notes", "unreached", "unlisted")
    }
    data["statements"] = list(map(_statement_data, checked.statements))
    data["results"] = [
        result_data(result, _file_of(each, result))
        for each in checked.statements
        for result in each.results
    ]
    page, appendix = write_markdown(outline.blocks), write_latex(outline.blocks)
    return {PAGE: page, DATA: data_text(data), APPENDIX: appendix, **outline.files}


def data_text(data: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT, **data}, indent=1) + "\n"


def result_data(result: Result, file: str) -> dict[str, Any]:
    fields = result.to_json().items()
    return {"file": file} | {key: value for key, value in fields if key not in NOT_OF_THE_ANSWER}


def _file_of(checked: CheckedStatement, result: Result) -> str:
    """As paper.toml has it, so that the report is the same from wherever it is written."""
    statement = checked.statement
    return {"file": statement.text, "builds": "paper.toml"}.get(statement.kind, result.file)


def _statement_data(checked: CheckedStatement) -> dict[str, Any]:
    stated = {key: getattr(checked.statement, key) for key in ("name", "kind", "text", "says")}
    found = ("verdict", "scope", "reason", "uses", "rests_on")
    return stated | {key: getattr(checked, key) for key in found}

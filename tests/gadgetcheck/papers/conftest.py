import pytest
import tomli_w


@pytest.fixture
def folder(tmp_path):
    """`folder(statements, **files)` writes a paper, and gives its folder. A file may be data."""

    def write(statements, **files):
        (path := tmp_path / "mine").mkdir(exist_ok=True)
        if not isinstance(statements, str):
            statements = tomli_w.dumps({"statements": statements})
        files["paper"] = f'title = "Mine"\nauthors = "Me"\n{statements}'
        for name, text in files.items():
            text = text if isinstance(text, str) else tomli_w.dumps(text)
            (path / f"{name}.toml").write_text(text)
        return path

    return write

import os

import pytest

from puzzles.errors import InputError
from puzzles.text.decoding import read_lines, read_text
from puzzles.text.saving import write_file

TEXT = "Caf\u00e9 \u2013 1\n" + "AA.B\n" * 30_000


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends(encoding, end, tmp_path):
    path = tmp_path / "board"
    path.write_bytes(TEXT.replace("\n", end).encode(encoding))
    assert read_text(path) == TEXT
    assert list(read_lines(path)) == TEXT.splitlines()


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\x00", b"\x89PNG\r\n\x1a\n\x00", bytes(64)])
def test_binary_data_is_refused(data, tmp_path):
    (tmp_path / "board").write_bytes(data)
    with pytest.raises(InputError, match="board: this is binary data"):
        read_text(tmp_path / "board")


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="this is a folder"):
        read_text(tmp_path)


def test_an_input_is_never_overwritten(tmp_path):
    source = tmp_path / "in.txt"
    source.write_text("mine")
    (tmp_path / "link").symlink_to(source)
    for name in ("in.txt", "link"):
        with pytest.raises(InputError, match="this is an input"):
            write_file(tmp_path / name, "new", inputs=["-", source])
    assert source.read_text() == "mine"


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "out.svg"
    write_file(path, "old")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="cannot be written: no space left"):
        write_file(path, b"new")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("out.svg", "old")]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="its folder does not exist"):
        write_file(tmp_path / "nowhere" / "out", "text")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [0, 65_535, 200_000])
@pytest.mark.parametrize("end", ["", "\x1a"])
def test_one_mark_beyond_ascii_wherever_it_stands(encoding, before, end, tmp_path):
    text = "\n" * before + "\u2013=.\n"
    (tmp_path / "board").write_bytes((text + end).encode(encoding))
    assert read_text(tmp_path / "board") == text

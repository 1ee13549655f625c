import json
import os

import pytest

import gadgetcheck
from gadgetcheck.cli import main
from gadgets import LIBRARY
from puzzles.errors import InputError
from puzzles.text.decoding import read_text
from puzzles.text.saving import write_file, write_files, write_folder
from puzzles.text.sources import reading


def contents(folder):
    found = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in found}


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_what_was_read_is_safe_under_any_name_until_the_work_ends(tmp_path, link):
    (tmp_path / "in").write_text("mine")
    link(tmp_path / "in", tmp_path / "other")
    with reading(), pytest.raises(InputError, match="this is an input"):
        write_file(tmp_path / "other", read_text(tmp_path / "in").upper())
    assert read_text(tmp_path / "other") == "mine"
    write_file(tmp_path / "other", "new")
    assert read_text(tmp_path / "other") == "new"


@pytest.mark.parametrize(
    "whole",
    [
        'parts = [{ name = "p", file = "part.toml" }]\nclaims = [{ never = "false" }]\n',
        (LIBRARY / "edge.toml").read_text() + '[[claims]]\nbehaves_as.file = "part.toml"\n',
    ],
    ids=["part", "compared"],
)
def test_export_keeps_the_files_that_its_input_names(tmp_path, capsys, whole):
    part, path = tmp_path / "part.toml", tmp_path / "whole.toml"
    part.write_text(text := (LIBRARY / "edge.toml").read_text())
    path.write_text(whole)
    assert main(["export", str(path), "--format=dimacs", "--max-moves=1", f"-o{part}"]) == 2
    assert "this is an input" in capsys.readouterr().err
    with pytest.raises(InputError, match="this is an input"):
        gadgetcheck.export(gadgetcheck.load(path), part, format="dimacs", max_moves=1)
    assert part.read_text() == text


def test_files_are_written_together_or_not_at_all(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(InputError, match="folder does not exist"):
        write_files({str(tmp_path / "a"): "new", str(tmp_path / "missing" / "b"): "new"})
    assert os.listdir(tmp_path) == ["a"] and contents(tmp_path) == {"a": "old"}


def test_a_folder_loses_only_our_unchanged_files(tmp_path):
    write_folder(tmp_path, "other-kind", {"z": "0"})
    write_folder(tmp_path, "kind", {"a": "1", "sub/b": "2", "c": "3"})
    (tmp_path / "c").write_text("edited")
    (tmp_path / "thesis.tex").write_text("mine")
    before = contents(tmp_path)
    for name in ("c", "thesis.tex", "z"):
        with pytest.raises(InputError, match=f"{name}: is in the way"):
            write_folder(tmp_path, "kind", {"a": "new", name: "new"})
        assert contents(tmp_path) == before
    write_folder(tmp_path, "kind", {"a": "new"})
    assert contents(tmp_path) == {"a": "new", "c": "edited", "thesis.tex": "mine", "z": "0"}


def test_a_full_disk_leaves_a_folder_as_it_was(tmp_path, monkeypatch):
    write_folder(tmp_path, "kind", {"a": "1", "b": "2"})
    before, room = sorted(os.listdir(tmp_path)), [1, 2]

    def fsync(_):
        if not room:
            raise OSError(28, "No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InputError, match="no space left"):
        write_folder(tmp_path, "kind", {"a": "3", "c": "4"})
    assert sorted(os.listdir(tmp_path)) == before and contents(tmp_path) == {"a": "1", "b": "2"}


def test_a_list_speaks_for_its_own_folder_only(tmp_path):
    write_folder(tmp_path / "out", "kind", {"a": "same"})
    (tmp_path / "mine").write_text("same")
    data = json.loads((listed := tmp_path / "out" / ".gadgetcheck-kind").read_text())
    data["sha256"] |= dict.fromkeys(["../mine", str(tmp_path / "mine")], data["sha256"]["a"])
    listed.write_text(json.dumps(data))
    write_folder(tmp_path / "out", "kind", {})
    assert os.listdir(tmp_path) == ["mine"]


def test_one_of_our_files_is_kept_when_it_is_an_input(tmp_path):
    write_folder(tmp_path, "kind", {"a": "1"})
    with reading(), pytest.raises(InputError, match="this is an input"):
        write_folder(tmp_path, "kind", {"b": read_text(tmp_path / "a")})
    assert contents(tmp_path) == {"a": "1"}

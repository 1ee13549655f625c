"""The one writer. An output is whole or absent, and never replaces an input.

A file that the user named may be replaced. In a folder that the user named, we replace or delete
only what we wrote there and nobody has changed since. A hidden list of digests shows which that is.
"""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from puzzles.errors import InputError, plain_reason
from puzzles.text.sources import FilePath, is_input

Content = str | bytes
LIST_FORMAT = 1


def write_file(path: FilePath, content: Content, inputs: Iterable[FilePath] = ()) -> None:
    """`inputs` are needed only for what was read before the present work (see `sources`)."""
    write_files({os.fspath(path): content}, inputs)


def write_files(files: Mapping[str, Content], inputs: Iterable[FilePath] = ()) -> None:
    """Write all of these or, if one cannot be written, none."""
    _refuse_inputs(files, inputs)
    _commit(files)


def write_folder(
    folder: FilePath,
    kind: str,
    files: Mapping[str, Content],
    inputs: Iterable[FilePath] = (),
    also_own: Collection[str] = (),
) -> None:
    """Put these files in place of those last written here for this `kind` of output.

    Names are relative to the folder, with `/` between their parts. `also_own` are those that the
    caller can show to be ours, though no list has them. With no files, the folder is cleared of
    ours, and goes if nothing else is in it.
    """
    import json

    own = [os.path.join(folder, name) for name in check_folder(folder, kind, files, also_own)]
    paths = {os.path.join(folder, name): content for name, content in files.items()}
    _refuse_inputs([*own, *paths], inputs)
    for parent in set(map(os.path.dirname, paths)):
        with _writing(parent):
            os.makedirs(parent or os.curdir, exist_ok=True)
    digests = {name: _digest(_bytes(content)) for name, content in files.items()}
    listed = json.dumps({"format": LIST_FORMAT, "sha256": digests}, indent=1) + "\n"
    # The old files go first and the list comes next, so that it covers whatever a crash leaves.
    _commit({_list_path(folder, kind): listed, **paths} if files else {}, own)
    if not files:
        with suppress(OSError):
            os.remove(_list_path(folder, kind))
            os.rmdir(folder)


def check_folder(
    folder: FilePath, kind: str, names: Iterable[str], also_own: Collection[str] = ()
) -> list[str]:
    """Refuse, before the work, if another's file has one of these names. Gives our own files."""
    listed = _listed(folder, kind)
    with _writing(os.fspath(folder)):
        own = [
            name
            for name in dict.fromkeys([*listed, *also_own])
            if _is_file_within(folder, name)
            and (name not in listed or listed[name] == _digest_of(os.path.join(folder, name)))
        ]
    for name in names:
        if name not in own and os.path.lexists(path := os.path.join(folder, name)):
            cause = "is in the way, and is not as gadgetcheck wrote it"
            raise InputError(f"{cause}; move it, or use another folder", path)
    return own


def _list_path(folder: FilePath, kind: str) -> str:
    return os.path.join(folder, f".gadgetcheck-{kind}")


def _listed(folder: FilePath, kind: str) -> dict[str, str]:
    import json

    if not os.path.lexists(path := _list_path(folder, kind)):
        return {}
    with suppress(OSError, ValueError, LookupError, TypeError), open(path, "rb") as stream:
        if (data := json.load(stream))["format"] == LIST_FORMAT and not os.path.islink(path):
            return {**data["sha256"]}
    raise InputError("is in the way, and is no list of our files; use another folder", path)


def _is_file_within(folder: FilePath, name: str) -> bool:
    path = os.path.join(folder, name)
    is_within = not os.path.isabs(name) and os.pardir not in name.replace("\\", "/").split("/")
    return is_within and os.path.isfile(path) and not os.path.islink(path)


def _digest(data: bytes) -> str:
    from hashlib import sha256

    return sha256(data).hexdigest()


def _digest_of(path: str) -> str:
    with open(path, "rb") as stream:
        return _digest(stream.read())


def _bytes(content: Content) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def _refuse_inputs(paths: Iterable[str], inputs: Iterable[FilePath]) -> None:
    inputs = list(inputs)
    for path in paths:
        if is_input(path, inputs):
            cause = "this is an input, and would be overwritten; choose another name"
            raise InputError(cause, path)


@contextmanager
def _writing(path: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError("its folder does not exist; create that first", path) from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be written: {plain_reason(error)}", path) from None


def _commit(files: Mapping[str, Content], outdated: Iterable[str] = ()) -> None:
    """Write drafts beside the files and only then rename, so that a failure changes nothing."""
    drafts: dict[str, str] = {}
    try:
        for path, content in files.items():
            with _writing(path):
                if os.path.exists(path) and not os.path.isfile(path):
                    with open(path, "wb") as stream:  # A pipe or a device must not be replaced.
                        stream.write(_bytes(content))
                    continue
                beside = os.path.dirname(os.path.realpath(path))
                drafts[path] = os.path.join(beside, f".gadgetcheck-{os.urandom(6).hex()}")
                with open(drafts[path], "xb") as stream:
                    stream.write(_bytes(content))
                    stream.flush()
                    os.fsync(stream.fileno())
                if os.path.exists(path):
                    os.chmod(drafts[path], os.stat(path).st_mode)
        for path in outdated:
            with _writing(path):
                os.remove(path)
        for path, draft in drafts.items():
            with _writing(path):
                os.replace(draft, os.path.realpath(path))
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                os.remove(draft)

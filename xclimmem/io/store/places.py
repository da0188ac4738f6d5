"""Where a store lies, and how a finished draft takes its place there.

Only fsspec's ``_file`` calls change anything. The others take a name such as ``run[1]`` for a
pattern, and its bulk delete does not report the keys that S3 has refused.
"""

import os
import shutil
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import zarr
from fsspec import url_to_fs
from fsspec.implementations.local import LocalFileSystem

CLAIM = ".claim"
_WORK, _OLD, _READY = ".unfinished", ".old", ".ready"
_ROOT = (".zgroup", ".zmetadata", "zarr.json")
# The documents without which no reader opens a group or an array.
_OPENING = (*_ROOT, ".zarray")
_REQUESTS = 32


def place_at(address: str, storage_options: dict[str, Any]) -> "Place":
    if "::" in address:
        raise ValueError(
            f"cannot write to {address}: a cache or an archive hides what has reached the store.\n"
            f"Write to the address itself, as in {address.rpartition('::')[2]!r}."
        )
    # Workers and Zarr write behind this file system's back, so its listings would go stale.
    options = {**storage_options, "use_listings_cache": False}
    fs, path = url_to_fs(address, **options)
    if isinstance(fs, LocalFileSystem):
        path = Path(path).resolve().as_posix()
        work = "{}/.{}".format(*path.rsplit("/", 1)) + _WORK
        return Folder(LocalFileSystem(auto_mkdir=True), path, work, address)
    path = path.rstrip("/")
    return Bucket(fs, path, f"{path}/{_WORK}", address, options)


def keys_under(fs: Any, path: str) -> set[str]:
    """The files, without the empty keys by which consoles and mounts mark folders."""
    found = (key for key in fs.find(path) if not key.endswith(("/", "_$folder$")))
    return {key.removeprefix(f"{path}/") for key in found}


def delete(fs: Any, path: str) -> None:
    try:
        fs.rm_file(path)
    except FileNotFoundError:
        pass
    except OSError as error:
        raise type(error)(
            f"could not delete {fs.unstrip_protocol(path)} ({error}).\n"
            "Writing a store needs the right to delete under its address."
        ) from error


def each(fs: Any, action: Callable[[str], object], keys: Iterable[str]) -> None:
    """Act on keys, many at a time where each is a request."""
    with ThreadPoolExecutor(_REQUESTS) as pool:
        list((pool.map if fs.async_impl else map)(action, keys))


def in_stages(keys: Iterable[str]) -> list[list[str]]:
    """Keys in the order of writing, so that nothing opens before all that it holds is there."""
    stages: dict[tuple[int, ...], list[str]] = {}
    for key in keys:
        name = key.rpartition("/")[2]
        stage = (1, -key.count("/"), name == ".zmetadata") if name in _OPENING else (0,)
        stages.setdefault(stage, []).append(key)
    return [stages[stage] for stage in sorted(stages)]


@dataclass
class Place(ABC):
    """A store's place. Each writer keeps its claim and its draft in ``work``, under its name."""

    fs: Any
    path: str
    work: str
    address: str

    @abstractmethod
    def begin(self, writer: str) -> Any:
        """The Zarr store of a writer's draft."""

    @abstractmethod
    def commit(self, writer: str, check_claim: Callable[[], None]) -> None: ...

    @abstractmethod
    def discard(self, writer: str) -> None:
        """Remove a writer's files, unless they are the only whole store."""

    def recover(self) -> None:
        """Mend and clear what dead writers have left."""
        for writer in self._writers():
            self.discard(writer)

    def leave(self) -> None:  # noqa: B027
        """Remove ``work`` if it is empty."""

    def in_work(self) -> set[str]:
        return self._names(self.work)

    def holds_store(self) -> bool:
        """Whether a store is in the way. Raises if something else is."""
        names = self._names(self.path) - {_WORK}
        if opens := bool(names & set(_ROOT)):
            names = {n for n in names - {*_ROOT, ".zattrs", ".DS_Store"} if not self._is_zarr(n)}
        foreign = self._foreign(names)
        if foreign or (not opens and self.fs.isfile(self.path)):
            example = f", such as {min(foreign)!r}" if foreign else ""
            raise FileExistsError(
                f"{self.address} holds something other than a Zarr store{example}, so it is never "
                "replaced. Write to another place, or move that away."
            )
        return opens

    def _is_zarr(self, name: str) -> bool:
        return any(self.fs.exists(f"{self.path}/{name}/{document}") for document in _OPENING)

    def _foreign(self, names: set[str]) -> set[str]:
        """What no writer has left under these names. On a disk, nothing is left by halves."""
        return names

    def _names(self, path: str) -> set[str]:
        try:
            entries = {entry.rstrip("/") for entry in self.fs.ls(path, detail=False)}
        except FileNotFoundError:
            return set()
        return {entry.rpartition("/")[2] for entry in entries - {path}}

    def _writers(self) -> set[str]:
        names = {name.partition(".")[0] for name in self.in_work() if not name.endswith(CLAIM)}
        return names - {""}  # the system's own hidden files


class Folder(Place):
    """On a disk, the draft lies beside the store and is renamed."""

    def begin(self, writer: str) -> Any:
        draft = Path(self.work, writer)
        draft.mkdir()
        if Path(self.path).exists():
            if not os.access(self.path, os.W_OK):
                raise PermissionError(f"{self.address} is read-only, so it is not replaced.")
            shutil.copystat(self.path, draft)  # with any access control lists
        return zarr.storage.LocalStore(draft)

    def commit(self, writer: str, check_claim: Callable[[], None]) -> None:
        draft, target = Path(self.work, writer), Path(self.path)
        old = draft.with_suffix(_OLD)
        if target.exists():
            _share_like(draft, target)
            check_claim()
            target.rename(old)
        draft.rename(target)
        if old.exists():
            old.rename(draft)  # half removed, it must not pass for a store to bring back

    def discard(self, writer: str) -> None:
        draft = Path(self.work, writer)
        old = draft.with_suffix(_OLD)
        if old.exists() and not Path(self.path).exists():
            old.rename(self.path)
        for folder in (draft, old):
            shutil.rmtree(folder, ignore_errors=True)

    def leave(self) -> None:
        Path(self.work).rmdir()


def _share_like(draft: Path, old: Path) -> None:
    """Give a draft's folders the mode and group of the old store, and its files those of a file."""
    document = next((old / name for name in _ROOT if (old / name).exists()), None)
    of_folder, of_file = old.stat(), document.stat() if document else None
    for path in (draft, *draft.rglob("*")):
        has = path.stat()
        if like := of_folder if stat.S_ISDIR(has.st_mode) else of_file:
            # Only a member of a group may give files to it, and only their owner may change them.
            if has.st_gid != like.st_gid:
                with suppress(PermissionError):
                    os.chown(path, -1, like.st_gid)
            if has.st_mode != like.st_mode:
                with suppress(PermissionError):
                    path.chmod(stat.S_IMODE(like.st_mode))


@dataclass
class Bucket(Place):
    """Object stores cannot rename: the draft lies under the store, and the server copies it.

    Meanwhile a marker lies beside the draft. It says whether this is a first write, and lists the
    old store's keys that the draft lacks. Those and the draft's are all that a later call clears.
    """

    options: dict[str, Any]

    def recover(self) -> None:
        for writer in filter(self._is_needed, self._writers()):
            draft = f"{self.work}/{writer}"
            # A first write has cost nothing, and is undone so that it can simply be run again.
            first, _ = self._marker(writer)
            new = set() if first else keys_under(self.fs, draft)
            self._replace(draft, self._keys() & self._listed(writer), new, lambda: None)
            delete(self.fs, draft + _READY)
        with suppress(OSError):  # a draft that cannot be deleted is in nobody's way
            super().recover()

    def begin(self, writer: str) -> Any:
        address = f"{self.address.rstrip('/')}/{_WORK}/{writer}"
        return zarr.storage.FsspecStore.from_url(address, self.options)

    def commit(self, writer: str, check_claim: Callable[[], None]) -> None:
        draft = f"{self.work}/{writer}"
        old, new = self._keys(), keys_under(self.fs, draft)
        if first := not self._opens(self.path):
            old &= set().union(*map(self._listed, self._writers()))
        marker = "\0".join(["first" if first else "replacing", *(old - new)])
        self.fs.pipe_file(draft + _READY, marker.encode())
        for other in self._writers() - {writer}:  # this marker lists what they have left
            with suppress(OSError):
                delete(self.fs, f"{self.work}/{other}{_READY}")
        self._replace(draft, old, new, check_claim)

    def discard(self, writer: str) -> None:
        if not self._is_needed(writer):
            draft, (_, old) = f"{self.work}/{writer}", self._marker(writer)
            if not old or old.isdisjoint(self._keys()):
                delete(self.fs, draft + _READY)
            keys = keys_under(self.fs, draft)
            self._delete(draft, keys & set(_ROOT))
            self._delete(draft, keys - set(_ROOT))

    def _replace(
        self, draft: str, old: set[str], new: set[str], check_claim: Callable[[], None]
    ) -> None:
        def copy(key: str) -> None:
            self.fs.cp_file(f"{draft}/{key}", f"{self.path}/{key}")

        opening = {key for key in old if key.rpartition("/")[2] in _OPENING}
        for keys in reversed(in_stages(opening)):
            check_claim()
            self._delete(self.path, keys)
        for keys in in_stages(new):
            check_claim()
            each(self.fs, copy, keys)
        check_claim()
        self._delete(self.path, old - opening - new)  # last, as no reader sees these

    def _keys(self) -> set[str]:
        return {key for key in keys_under(self.fs, self.path) if not key.startswith(f"{_WORK}/")}

    def _foreign(self, names: set[str]) -> set[str]:
        if not names:
            return names
        keys = {key for key in self._keys() if key.partition("/")[0] in names}
        return keys.difference(*map(self._listed, self._writers()))

    def _marker(self, writer: str) -> tuple[bool, set[str]]:
        """Whether this was a first write, and the old keys that it had to delete."""
        try:
            kind, *old = self.fs.cat_file(f"{self.work}/{writer}{_READY}").decode().split("\0")
        except FileNotFoundError:
            return False, set()
        return kind == "first", set(old)

    def _listed(self, writer: str) -> set[str]:
        """The keys that a writer may have left in the store's place."""
        _, old = self._marker(writer)
        if self._is_needed(writer):
            return old | keys_under(self.fs, f"{self.work}/{writer}")
        return old

    def _opens(self, path: str) -> bool:
        return bool(self._names(path) & set(_ROOT))

    def _is_needed(self, writer: str) -> bool:
        """Whether this draft was being put in place, and is the only whole store."""
        draft = f"{self.work}/{writer}"
        return self.fs.exists(draft + _READY) and self._opens(draft) and not self._opens(self.path)

    def _delete(self, folder: str, keys: Iterable[str]) -> None:
        each(self.fs, lambda key: delete(self.fs, f"{folder}/{key}"), keys)

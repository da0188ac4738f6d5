"""One writer at a time for each store, on any file system, and also after a writer is killed.

A writer puts down a file of its own, and then lists them all. It goes ahead only if no other is
alive, and renews its file while it works. This needs no locks, which object stores and many
shared disks lack: only that a listing shows what has been written.
"""

import os
import random
import socket
import threading
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from psutil import pid_exists

from xclimmem.io.store.places import CLAIM, Place, delete

# Seconds between renewals, and without one until a writer counts as dead.
_RENEWAL, _LEASE = 5.0, 60.0


@dataclass(frozen=True)
class Claim:
    """A writer's file. Its name is that of the machine, the process, the thread and the attempt."""

    fs: Any
    path: str
    address: str

    @property
    def draft(self) -> str:
        return self.path.removesuffix(CLAIM)

    @property
    def name(self) -> str:
        return self.draft.rpartition("/")[2]

    def stands(self) -> bool:
        return bool(self.fs.exists(self.path))

    def put_down(self) -> None:
        try:
            self.fs.pipe_file(self.path, b"writing")
        except FileNotFoundError:  # a writer that left has just removed the empty folder
            self.fs.pipe_file(self.path, b"writing")

    def withdraw(self) -> None:
        delete(self.fs, self.path)

    def check(self) -> None:
        if not self.stands():
            raise FileExistsError(
                f"another call took over {self.address} while this one was stalled.\n"
                "Write to another place, or try again."
            )


@contextmanager
def claimed(place: Place) -> Iterator[Claim]:
    """Hold the place. What cannot be cleared at the end is cleared by the next writer."""
    claim, done = _take(place), threading.Event()
    renewal = threading.Thread(target=_renew, args=(claim, done), daemon=True)
    renewal.start()
    try:
        yield claim
    finally:
        done.set()
        renewal.join()
        for clear in (lambda: place.discard(claim.name), claim.withdraw, place.leave):
            with suppress(Exception):  # a cloud client's network errors are no OSError
                clear()


def _renew(claim: Claim, done: threading.Event) -> None:
    while not done.wait(_RENEWAL):
        with suppress(Exception):  # the network may be back for the next renewal
            if claim.stands():
                claim.put_down()


def _take(place: Place) -> Claim:
    """Wait until each other writer has left, has proved alive, or has been silent too long."""
    trial = Claim(place.fs, f"{place.work}/.trial", place.address)
    trial.put_down()
    trial.withdraw()  # without the right to delete, stop before any work
    first_seen: dict[Claim, datetime] = {}
    while True:
        name = f"{_machine()}-{os.getpid()}-{threading.get_ident()}_{uuid.uuid4().hex[:8]}"
        claim = Claim(place.fs, f"{place.work}/{name}{CLAIM}", place.address)
        claim.put_down()
        paths = (f"{place.work}/{n}" for n in place.in_work() if n.endswith(CLAIM))
        others = [Claim(place.fs, path, place.address) for path in paths if path != claim.path]
        alive = {other: at for other in others if (at := _last_sign(other, claim))}
        if not alive:
            for other in others:
                with suppress(OSError):
                    other.withdraw()
            return claim
        claim.withdraw()
        if any(first_seen.setdefault(other, at) != at for other, at in alive.items()):
            raise FileExistsError(
                f"another call is writing to {place.address}.\n"
                "Wait until it ends, or write to another place."
            )
        time.sleep(random.SystemRandom().uniform(0, _RENEWAL / 10))


def _last_sign(other: Claim, own: Claim) -> datetime | None:
    """When a writer last renewed its file; None if it is dead. Both times are the store's own."""
    # A thread writes one store at a time, so an earlier claim of its own was left by an outage.
    if other.name.partition("_")[0] == own.name.partition("_")[0]:
        return None
    machine, process, _ = other.name.split("-")
    if machine == _machine() and not pid_exists(int(process)):
        return None
    try:
        renewed = other.fs.modified(other.path)
    except FileNotFoundError:
        return None
    return renewed if (own.fs.modified(own.path) - renewed).total_seconds() < _LEASE else None


def _machine() -> str:
    """The same only where process numbers mean the same: containers may share a host's name."""
    processes = os.path.realpath("/proc/self/ns/pid").rpartition("/")[2]
    return f"{zlib.crc32(f'{socket.gethostname()}{processes}'.encode()):08x}"

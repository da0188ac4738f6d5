"""Downloads go to a server on loopback, never to the catalogue's own addresses."""

import hashlib
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pooch
import pytest
import yaml

import xclimmem as xm
from xclimmem.cli import main
from xclimmem.io.catalog import downloads
from xclimmem.io.catalog import entries as catalog

TABLE = b"year,x\n1990,0.5\n1991,1.5\n1992,2.5\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(
            self.server.refusals.pop() if self.server.refusals else self.server.status
        )
        self.send_header("Content-Length", self.server.promised or len(self.server.body))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *args):
        pass


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Replace the catalogue by one whose addresses all lie on a port of loopback."""

    def publish(port):
        def entry(sha256):
            metadata = {"credit": "A station", "license": "CC0", "files": {"a/b.csv": sha256}}
            return {"args": {"urlpath": f"http://127.0.0.1:{port}/b.csv"}, "metadata": metadata}

        sources = {"pinned": entry(hashlib.sha256(TABLE).hexdigest()), "current": entry(None)}
        path = tmp_path / "catalog.yaml"
        path.write_text(yaml.safe_dump({"sources": sources}))
        monkeypatch.setattr(catalog, "catalog_file", lambda: path)
        monkeypatch.setattr(downloads, "cache", lambda: tmp_path / "cache")
        monkeypatch.setattr(downloads, "_PAUSE", 0)
        monkeypatch.delenv("XCLIMMEM_DATA", raising=False)

    return publish


@pytest.fixture
def server(publish):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.status, server.promised, server.requests = TABLE, 200, None, 0
        server.refusals = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        publish(server.server_port)
        yield server
        server.shutdown()


def cached(tmp_path):
    return [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_pinned_file_is_downloaded_once_and_credited(server, tmp_path):
    for _ in range(2):
        data = xm.open_data("pinned")
        assert data.values.tolist() == [0.5, 1.5, 2.5]
    assert (server.requests, data.credit, data.license) == (1, "A station", "CC0")
    assert cached(tmp_path) == [tmp_path / "cache/a/b.csv"]


def test_a_damaged_cache_is_downloaded_again(server, tmp_path):
    xm.open_data("pinned")
    cached(tmp_path)[0].write_bytes(TABLE[:-9])
    assert xm.open_data("pinned").size == 3


def test_a_file_that_its_publisher_updates_is_never_stale(server):
    xm.open_data("current")
    server.body += b"1993,3.5\n"
    assert xm.open_data("current").size == 4


@pytest.mark.parametrize("body", [TABLE[:-9], TABLE.replace(b"1.5", b"7.5"), b""])
def test_a_truncated_or_corrupt_download_is_named_and_discarded(server, tmp_path, body):
    server.body = body
    with pytest.raises(ValueError, match=r"a/b\.csv .* fails its checksum"):
        xm.open_data("pinned")
    assert not cached(tmp_path)


@pytest.mark.parametrize("name", ["pinned", "current"])
def test_a_connection_that_breaks_off_leaves_nothing_behind(server, tmp_path, name):
    server.body, server.promised = TABLE[:-9], len(TABLE)
    with pytest.raises(OSError, match=r"could not download a/b\.csv"):
        xm.open_data(name)
    assert not cached(tmp_path)


def test_a_file_gone_from_its_address_gets_the_servers_answer(server):
    server.status = 404
    with pytest.raises(OSError, match="HTTP status 404"):
        xm.open_data("pinned")
    assert server.requests == 1


def test_without_a_network_the_message_names_the_file_its_address_and_the_variable(publish):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        publish(deaf.getsockname()[1])
        with pytest.raises(OSError, match=r"a/b\.csv from http://127\S+b\.csv.*\n.*XCLIMMEM_DATA"):
            xm.open_data("pinned")


def test_the_data_folder_is_checked_and_nothing_is_downloaded(server, tmp_path, monkeypatch):
    monkeypatch.setenv("XCLIMMEM_DATA", str(tmp_path))
    with pytest.raises(FileNotFoundError, match=r"XCLIMMEM_DATA .* lacks a/b\.csv"):
        xm.open_data("pinned")
    (tmp_path / "a").mkdir()
    (tmp_path / "a/b.csv").write_bytes(TABLE[:-9])
    with pytest.raises(ValueError, match=r"b\.csv fails its checksum"):
        xm.open_data("pinned")
    assert (tmp_path / "a/b.csv").read_bytes() == TABLE[:-9]
    (tmp_path / "a/b.csv").write_bytes(TABLE)
    assert xm.open_data("pinned").size == 3
    assert server.requests == 0


@pytest.mark.parametrize("status", [429, 500, 502, 503, 504])
def test_a_busy_server_is_asked_again(server, status):
    server.refusals = [status] * 3
    assert xm.open_data("pinned").size == 3
    assert server.requests == 4


def test_a_server_that_stays_busy_is_given_up(server):
    server.status = 503
    with pytest.raises(OSError, match="HTTP status 503"):
        xm.open_data("pinned")
    assert server.requests == 5


@pytest.mark.parametrize("fault", [{"status": 404}, {"body": b"year", "promised": 100}])
def test_a_current_file_stays_until_the_new_one_has_arrived(server, tmp_path, fault):
    xm.open_data("current")
    vars(server).update(fault)
    with pytest.raises(OSError, match="holds an earlier copy"):
        xm.open_data("current")
    assert [path.read_bytes() for path in cached(tmp_path)] == [TABLE]


def test_a_fetched_folder_works_offline(server, tmp_path, monkeypatch):
    folder = tmp_path / "to take along"
    for _ in range(2):
        assert catalog.fetch_data("pinned", folder) == [folder / "a/b.csv"]
    with pytest.raises(ValueError, match="no 'pined'"):
        catalog.fetch_data(["current", "pined"], folder)
    monkeypatch.setenv("XCLIMMEM_DATA", str(folder))
    assert xm.open_data("pinned").size == 3
    assert server.requests == 1


@pytest.mark.parametrize("name", ["pinned", "current"])
def test_fetching_copies_from_the_data_folder(server, tmp_path, monkeypatch, name):
    source, target = tmp_path / "source", tmp_path / "target"
    monkeypatch.setenv("XCLIMMEM_DATA", str(source))
    with pytest.raises(FileNotFoundError, match=r"lacks a/b\.csv"):
        xm.fetch_data(name, target)
    (source / "a").mkdir(parents=True)
    (source / "a/b.csv").write_bytes(TABLE)
    assert [path.read_bytes() for path in xm.fetch_data(name, target)] == [TABLE]
    assert list((target / "a").iterdir()) == [target / "a/b.csv"]
    assert main(["data", name, "-o", str(tmp_path / "other")]) == 0
    assert (tmp_path / "other/a/b.csv").read_bytes() == TABLE
    assert server.requests == 0


def test_a_damaged_file_is_not_copied(server, tmp_path, monkeypatch):
    monkeypatch.setenv("XCLIMMEM_DATA", str(tmp_path))
    (tmp_path / "a").mkdir()
    (tmp_path / "a/b.csv").write_bytes(TABLE[:-9])
    with pytest.raises(ValueError, match="fails its checksum: it is damaged"):
        xm.fetch_data("pinned", tmp_path / "cache")
    assert not cached(tmp_path)


def test_a_download_is_as_readable_as_any_new_file(server, tmp_path):
    (tmp_path / "new").touch()
    [path] = xm.fetch_data("pinned", tmp_path)
    assert path.stat().st_mode == (tmp_path / "new").stat().st_mode


def test_a_download_logs_nothing_and_leaves_the_logger_alone(server, monkeypatch):
    logger, records = pooch.get_logger(), []
    monkeypatch.setattr(logger, "callHandlers", records.append)
    before = (logger.level, logger.disabled, [*logger.handlers], [*logger.filters])
    xm.open_data("current")
    assert not records
    assert (logger.level, logger.disabled, logger.handlers, logger.filters) == before


@pytest.mark.skipif(sys.platform != "linux", reason="the cache lies elsewhere")
def test_the_cache_is_where_the_manual_says(monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    assert downloads.cache() == Path.home() / ".cache/xclimmem"


def test_changing_what_was_opened_changes_no_later_call(server):
    first = xm.open_data("pinned")
    first[0], first.attrs["credit"] = 9, "Somebody else"
    second = xm.open_data("pinned")
    assert (second[0], second.credit) == (0.5, "A station")


def test_fetching_into_the_data_folder_fills_and_renews_it(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XCLIMMEM_DATA", str(tmp_path / "data"))
    xm.fetch_data("pinned", "data")
    assert xm.open_data("pinned").size == 3
    server.body += b"1993,3.5\n"
    xm.fetch_data("current", "data")
    assert xm.open_data("current").size == 4

"""The guard in conftest.py. Other hosts appear only in mock audit events, so nothing is sent."""

import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest


@pytest.mark.parametrize("host", ["data.invalid", b"data.invalid", "192.0.2.1", "2001:db8::1"])
def test_no_other_host_is_looked_up_or_reached(host):
    for event in ("connect", "sendto", "sendmsg"):
        with pytest.raises(PermissionError, match="only loopback"):
            sys.audit(f"socket.{event}", None, (host, 443))
    for event in ("getaddrinfo", "gethostbyname", "gethostbyaddr"):
        with pytest.raises(PermissionError, match="only loopback"):
            sys.audit(f"socket.{event}", host)


def test_a_server_on_loopback_is_reached():
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as client,
    ):
        assert client.getpeername() == server.getsockname()


def test_a_child_process_inherits_a_proxy_that_refuses():
    code = "from urllib.request import getproxies as p; print(p()['http'], p()['https'])"
    plain, secure = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    proxy = urlsplit(secure)
    assert (plain, proxy.hostname) == (secure, "127.0.0.1")
    with pytest.raises(OSError, match=r"refused|timed out"):
        socket.create_connection((proxy.hostname, proxy.port), timeout=1)

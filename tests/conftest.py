import ipaddress
import os
import socket
import sys
from pathlib import Path

import pytest
import xarray as xr
from hypothesis import settings

settings.register_profile("quick", max_examples=20, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
os.environ.setdefault("MPLBACKEND", "Agg")
# xclim brings numbagg, which would compile each reduction anew in every test process.
xr.set_options(use_numbagg=False)


def is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        address = ipaddress.ip_address(host or "0.0.0.0")
    except ValueError:
        return host == "localhost"
    # Servers listen on the unspecified address, which as a destination means this machine.
    return address.is_loopback or address.is_unspecified


def refuse_other_hosts(event, args):
    """An audit hook: Python calls it before any socket connects, sends or looks a name up."""
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        # The address of a Unix socket is a path.
        allowed = not isinstance(args[1], tuple) or is_loopback(args[1][0])
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        # Dask asks for this machine's own address.
        allowed = is_loopback(args[0]) or args[0] == socket.gethostname()
    else:
        return
    if not allowed:
        raise PermissionError(f"tests may reach only loopback: {event}{args}")


def pytest_configure(config):
    """Keep the tests off the network, whatever their environment."""
    sys.addaudithook(refuse_other_hosts)
    # Child processes and C libraries escape the hook, so they get a proxy that refuses everything.
    closed = socket.socket()
    closed.bind(("127.0.0.1", 0))
    config.add_cleanup(closed.close)
    proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
    proxies = dict.fromkeys(["http_proxy", "https_proxy", "all_proxy"], proxy)
    for name, value in (proxies | {"no_proxy": "127.0.0.1,localhost,::1"}).items():
        os.environ[name] = os.environ[name.upper()] = value


@pytest.fixture(scope="session")
def data_dir():
    """The folder of real data. A file missing from it fails the test that needs it."""
    folder = os.environ.get("XCLIMMEM_DATA")
    if not folder:
        pytest.skip("needs real data: set XCLIMMEM_DATA to a folder of the catalogue's files")
    return Path(folder).resolve()

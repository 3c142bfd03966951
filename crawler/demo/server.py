"""Serving the demo sites on the loopback interface."""

import socket
import struct
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import TCPServer, ThreadingMixIn
from typing import Self

import pyarrow as pa

from crawler.demo.booking_site import BookingSite
from crawler.demo.catalogue import catalogue
from crawler.demo.faults import Faults
from crawler.demo.invention import invented_observations
from crawler.demo.site import Reply, Site
from crawler.demo.tripadvisor_site import TripadvisorSite
from db.batches import from_observations

_INVENTED = "A Guestlens demo site. Every place and review here is invented."
_BORROWED = "A Guestlens demo site, showing a review table of your own."
_LONGEST_STALL = 120


class DemoSites:
    """Both sites, each on a free port, showing `table` or else the invented reviews."""

    def __init__(self, table: pa.Table | None = None, faults: Faults | None = None) -> None:
        self.faults = faults or Faults()
        notice = _INVENTED if table is None else _BORROWED
        entries = catalogue(from_observations(invented_observations()) if table is None else table)
        self.sites: dict[str, Site] = {
            "booking": BookingSite(entries["booking"], self.faults, notice),
            "tripadvisor": TripadvisorSite(entries["tripadvisor"], self.faults, notice),
        }
        self._servers = {name: _Server(site) for name, site in self.sites.items()}
        for server in self._servers.values():
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()

    def address(self, name: str) -> str:
        return f"http://127.0.0.1:{self._servers[name].server_address[1]}"

    def start_urls(self, *names: str) -> list[str]:
        """The listings that lead to every place of the named sites, or of both."""
        return [
            self.address(name) + path
            for name in names or self.sites
            for path in self.sites[name].listings()
        ]

    def close(self) -> None:
        for server in self._servers.values():
            server.shutdown()
            server.server_close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


class _Server(ThreadingMixIn, HTTPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, site: Site) -> None:
        self.site = site
        super().__init__(("127.0.0.1", 0), _Handler)

    def server_bind(self) -> None:
        # HTTPServer would look up the machine's name, which takes seconds on some networks.
        TCPServer.server_bind(self)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError, TimeoutError):
            super().handle()

    def log_message(self, format: str, *arguments: object) -> None:
        """Requests are listed in the site instead."""

    def do_POST(self) -> None:
        self.do_GET()

    def do_GET(self) -> None:
        site = self.server.site
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        site.requests.append(self.path)
        failure = site.faults.failure(site.chance)
        self.close_connection |= failure in ("reset", "stall", "cut")
        if failure == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
        elif failure == "stall":
            self.connection.settimeout(_LONGEST_STALL)
            self.connection.recv(1)
        elif failure == "too_many":
            wait = {"Retry-After": str(int(site.faults.retry_after))}
            self._send(Reply("Too many requests", 429, "text/plain", wait))
        elif failure == "server_error":
            self._send(Reply("Internal error", 500, "text/plain"))
        else:
            self._send(site.reply(self.path, body), cut=failure == "cut")

    def _send(self, reply: Reply, cut: bool = False) -> None:
        content = reply.text.encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", f"{reply.content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if cut else content)

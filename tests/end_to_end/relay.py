"""A faulty network, on loopback."""

import contextlib
import socket
import threading
from collections.abc import Callable


class Relay:
    """Passes connections on to a server. Each is cut once it has carried `most` bytes, after a
    call to `on_cut`."""

    def __init__(self, server: str, most: int, on_cut: Callable[[], object] = lambda: None) -> None:
        self.server, self.most, self.on_cut = server, most, on_cut
        self.cuts = 0
        self.refusals = 0  # So many connections are closed unanswered.
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        while True:
            client = self.listener.accept()[0]
            if self.refusals > 0:
                self.refusals -= 1
                client.close()
                continue
            server = socket.create_connection(("127.0.0.1", int(self.server.split(":")[1])))
            for ends in ((client, server), (server, client)):
                threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source: socket.socket, sink: socket.socket) -> None:
        carried = 0
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 14):
                carried += len(data)
                if carried > self.most:
                    self.cuts += 1
                    self.on_cut()
                    break
                sink.sendall(data)
        for end in (source, sink):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

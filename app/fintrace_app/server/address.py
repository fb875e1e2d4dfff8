"""Where the server listens."""

import errno
import ipaddress
import socket
from dataclasses import dataclass
from typing import Self

from fintrace import FinTraceError, InputError

_LAST_PORT = 65_535


@dataclass(frozen=True)
class Address:
    ip: str
    port: int

    @classmethod
    def loopback(cls, host: str, port: int) -> Self:
        """Names other than `localhost` are refused unresolved, so that no lookup is made."""
        try:
            ip = ipaddress.ip_address(
                "127.0.0.1" if host.lower() == "localhost" else host.strip("[]")
            )
        except ValueError:
            ip = None
        if ip is None or not ip.is_loopback:
            raise InputError(
                f"The host {host!r} is not a loopback address. The workbench has no accounts yet, "
                "so anyone who could reach it could read every investigation. Use 127.0.0.1, "
                "and an SSH tunnel to work from another machine."
            )
        if not 1 <= port <= _LAST_PORT:
            raise InputError(f"The port must be from 1 to {_LAST_PORT}, not {port}.")
        return cls(str(ip), port)

    @property
    def host(self) -> str:
        """As a URL or a Host header writes it."""
        return f"[{self.ip}]" if ":" in self.ip else self.ip

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}"

    def require_free(self) -> None:
        """Streamlit would only log a line and exit."""
        family = socket.AF_INET6 if ":" in self.ip else socket.AF_INET
        try:
            socket.create_server((self.ip, self.port), family=family).close()
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise FinTraceError(
                    f"Port {self.port} is in use. If the workbench is already running, it is at "
                    f"{self.url}; otherwise choose another port with `fintrace serve --port`."
                ) from error
            raise FinTraceError(
                f"The workbench cannot listen on {self.url}: {error.strerror}. "
                "Choose another --host or --port."
            ) from error

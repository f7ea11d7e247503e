"""Jupyter kernels that run this Python, whatever kernels the user has, and that can all be stopped at once."""

import socket
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import zmq
from ipykernel.kernelspec import make_ipkernel_cmd
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from traitlets import Type

_OPTIONS = ["--log-level=CRITICAL", "--HistoryManager.hist_file=:memory:"]


class _ShellChannel(AsyncZMQSocketChannel):
    """nbclient answers an Output widget here, while it waits for the cell's reply.

    A send can use up ZeroMQ's one signal that the reply has come, and the run would then wait for ever
    (https://github.com/jupyter/nbclient/issues/312). Asking for the socket's events wakes it.
    """

    def send(self, msg: dict[str, Any]) -> None:
        super().send(msg)
        self.socket.get(zmq.EVENTS)


class _Client(AsyncKernelClient):
    shell_channel_class = Type(_ShellChannel)


class Kernels:
    """The kernels of one build."""

    def __init__(self) -> None:
        self._processes: list[Any] = []
        self._stopped = threading.Event()

    def manager(self, folder: Path, environment: Mapping[str, str], log: Path) -> type[AsyncKernelManager]:
        """A manager whose kernel starts in ``folder``, and says in ``log`` what went wrong if it dies."""
        kernels = self
        log.touch()

        class Manager(AsyncKernelManager):
            client_factory = Type(_Client)

            @property
            def kernel_spec(self) -> KernelSpec:
                return KernelSpec(argv=make_ipkernel_cmd(extra_arguments=_OPTIONS), language="python")

            async def start_kernel(self, **_options: Any) -> None:  # type: ignore[override]
                # A port that was free when it was chosen may be taken before the kernel opens it. A file cannot.
                sockets = log.with_name("kernel")
                if _can_be_a_socket(f"{sockets}-0"):
                    self.transport, self.ip = "ipc", str(sockets)
                with log.open("wb") as file:
                    await super().start_kernel(
                        cwd=str(folder), env=dict(environment), stdout=file, stderr=file
                    )
                kernels._processes.append(self.provisioner.process)  # type: ignore[union-attr]
                if kernels._stopped.is_set():
                    kernels.stop()

        return Manager

    def stop(self) -> None:
        """End every kernel, and any that is still starting."""
        self._stopped.set()
        for process in self._processes:
            with suppress(OSError):
                process.kill()


def _can_be_a_socket(name: str) -> bool:
    """It cannot on Windows, on some disks, or if it is long."""
    try:
        with socket.socket(socket.AF_UNIX) as trial:
            trial.bind(name)
    except (AttributeError, OSError):
        return False
    return True

"""A running guest, and the two channels to it: one for its shell and one for QEMU's monitor.

Both are socket pairs that QEMU inherits, so nothing listens on the host.
"""

import json
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from kernellab.image import Image
from kernellab.machine import Machine, qemu_command
from labkit import LabError

#: guest/boot.sh ends each answer with this and the exit status.
END_OF_ANSWER = "@@ status "
#: Longer than any step's own limit, so that this one is reached only when the guest is stuck.
SILENCE_SECONDS = 600


@dataclass
class Guest:
    """The host's ends of the channels."""

    shell: TextIO
    monitor: TextIO
    #: The guest's console and QEMU's own messages.
    console: Path

    def run(self, command: str) -> str:
        """Runs a line of shell in the guest, where it must succeed, and returns its output."""
        lines: list[str] = []
        try:
            print(command, file=self.shell, flush=True)
            for line in self.shell:
                if line.startswith(END_OF_ANSWER):
                    output = "".join(lines).removesuffix("\n")
                    if line.split()[-1] == "0":
                        return output
                    raise LabError(f"`{command}` failed in the guest:\n{output}")
                lines.append(line)
        except OSError as error:
            raise LabError(f"no answer to `{command}` ({error}); see {self.console}") from error
        raise LabError(f"the guest stopped during `{command}`; see {self.console}")

    def ask_qemu(self, command: str, arguments: dict[str, str]) -> object:
        """Runs a QMP command, and returns its result. The greeting and events are passed over."""
        print(json.dumps({"execute": command, "arguments": arguments}), file=self.monitor, flush=True)
        for line in self.monitor:
            answer = json.loads(line)
            if "error" in answer:
                raise LabError(f"QEMU refused {command}: {answer['error']['desc']}")
            if "return" in answer:
                return answer["return"]
        raise LabError(f"QEMU stopped during {command}; see {self.console}")

    def inject_aer(self, drive: str, error: str) -> None:
        """Has the switch port above a drive report a PCIe error. QEMU's drives cannot report their own."""
        line = f"pcie_aer_inject_error {drive}-port {error}"
        answer = str(self.ask_qemu("human-monitor-command", {"command-line": line}))
        if not answer.startswith("OK"):
            raise LabError(f"QEMU refused `{line}`: {answer}")


@contextmanager
def channel() -> Iterator[tuple[TextIO, socket.socket]]:
    """A text stream for the host, and the socket at its other end for QEMU."""
    ours, theirs = socket.socketpair()
    ours.settimeout(SILENCE_SECONDS)
    with ours, theirs, ours.makefile("rw", encoding="utf-8", errors="replace") as stream:
        yield stream, theirs


@contextmanager
def boot(machine: Machine, image: Image, console: Path) -> Iterator[Guest]:
    """Boots a machine, and pulls its plug afterwards. Its disks are scratch, so nothing is lost."""
    with channel() as (shell, shell_end), channel() as (monitor, monitor_end), console.open("w") as log:
        ends = (shell_end.fileno(), monitor_end.fileno())
        command = qemu_command(machine, image, *ends)
        qemu = subprocess.Popen(command, pass_fds=ends, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            # With QEMU as their only holder, its exit ends our reads at once.
            shell_end.close()
            monitor_end.close()
            guest = Guest(shell, monitor, console)
            guest.run("true")
            guest.ask_qemu("qmp_capabilities", {})
            yield guest
        finally:
            qemu.kill()
            qemu.wait()

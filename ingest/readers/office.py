"""Older word-processor formats (.doc, .wps, .rtf, .odt), converted by LibreOffice."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from ...retrieval.errors import Unreadable

SECONDS = 180

_PLACES = (
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
# A document must not make the converter fetch links or run macros.
_PROFILE = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop></item>
<item oor:path="/org.openoffice.Office.Writer/Content/Update">
<prop oor:name="Link"><value>2</value></prop></item>
</oor:items>"""


def to_docx(name: str, data: bytes) -> bytes:
    program = next(filter(None, map(shutil.which, _PLACES)), None)
    if not program:
        raise Unreadable(
            f"{name} needs LibreOffice to be read. Install it, or save the file as .docx."
        )
    with tempfile.TemporaryDirectory(prefix="yiju-") as scratch:
        folder = Path(scratch)
        # A profile of its own, so that conversions run beside each other and an open LibreOffice.
        (folder / "profile/user").mkdir(parents=True)
        (folder / "profile/user/registrymodifications.xcu").write_text(_PROFILE)
        source = folder / "document.doc"  # it goes by content, whatever the suffix
        source.write_bytes(data)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        _run(
            name,
            [
                program,
                profile,
                "--headless",
                "--convert-to",
                "docx",
                "--outdir",
                scratch,
                str(source),
            ],
        )
        try:
            return source.with_suffix(".docx").read_bytes()
        except FileNotFoundError:
            raise Unreadable(
                f"LibreOffice cannot open {name}: it is damaged or encrypted. Save it as .docx."
            ) from None


def _run(name: str, command: list[str]) -> None:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    ) as process:
        try:
            process.wait(SECONDS)
        except subprocess.TimeoutExpired:
            raise Unreadable(
                f"LibreOffice took over {SECONDS} s on {name}. Save it as .docx."
            ) from None
        finally:
            if process.poll() is None:
                if hasattr(os, "killpg"):  # the program is a launcher with a child
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()

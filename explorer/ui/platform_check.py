"""Qt aborts when a Linux library or the display is missing. This says which, before Qt can."""

import ctypes
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

# Debian and Ubuntu name a library's package after the library, with these exceptions.
_PACKAGES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0"}


def what_is_missing() -> str | None:
    if sys.platform != "linux":
        return None
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    on_x11 = platform.startswith("xcb") or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if on_x11 and not os.environ.get("DISPLAY"):
        return "There is no display to open the window on. For the commands, see `alignment-explorer --help`."
    package = find_spec("PySide6")
    assert package and package.origin
    qt = Path(package.origin).parent / "Qt"
    files = ["lib/libQt6Widgets.so.6"]
    if on_x11:
        files.append("plugins/platforms/libqxcb.so")
    for file in filter(Path.exists, (qt / name for name in files)):
        try:
            ctypes.CDLL(str(file))
        except OSError as error:
            return advice(str(error))
    return None


def advice(loader_error: str) -> str:
    found = re.match(r"(lib[\w.+-]+?)\.so\.(\d+)(?=: cannot open)", loader_error)
    if not found:
        return f"Qt cannot be loaded: {loader_error}"
    name, version = found[1].lower(), found[2]
    package = _PACKAGES.get(found[0], f"{name}{'-' if name[-1].isdigit() else ''}{version}")
    return (
        f"Qt needs the system library {found[0]}, which is not installed.\n"
        f"  Debian or Ubuntu:  sudo apt install {package}\n"
        f"  Fedora:            sudo dnf install '{found[0]}()(64bit)'"
    )

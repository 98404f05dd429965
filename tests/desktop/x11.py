"""What a desktop does and xdotool cannot: set the density, drop files, and paste."""

import ctypes as c
import time
from collections.abc import Callable
from pathlib import Path

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33

# An XEvent, read as C longs. Every kind starts with its type, serial, send_event and display.
Event = c.c_long * 24


class Desktop:
    def __init__(self, display: str) -> None:
        self.xlib = c.CDLL("libX11.so.6")
        self.xlib.XOpenDisplay.restype = c.c_void_p
        self.display = c.c_void_p(self.xlib.XOpenDisplay(display.encode()))
        self.root = self.call("XDefaultRootWindow")
        self.window = self.call("XCreateSimpleWindow", self.root, 0, 0, 1, 1, 0, 0, 0)

    def call(self, name: str, *arguments: object) -> int:
        function: Callable[..., int] = getattr(self.xlib, name)
        return function(
            self.display, *(c.c_long(a) if isinstance(a, int) else a for a in arguments)
        )

    def atom(self, name: str) -> int:
        return self.call("XInternAtom", name.encode(), 0)

    def set_property(self, window: int, name: int, kind: int, text: bytes) -> None:
        self.call("XChangeProperty", window, name, kind, 8, 0, text, len(text))
        self.call("XSync", 0)

    def send(self, window: int, kind: int, *fields: int) -> None:
        self.call("XSendEvent", window, 0, 0, Event(kind, 0, 0, 0, *fields))
        self.call("XFlush")

    def wait(self, kind: int) -> list[int]:
        event, deadline = Event(), time.monotonic() + 30
        while not self.call("XCheckTypedEvent", kind, event):
            if time.monotonic() > deadline:
                raise TimeoutError(f"no X event of type {kind}")
            time.sleep(0.01)
        return list(event)[4:]

    def set_dpi(self, dpi: int) -> None:
        self.set_property(
            self.root, self.atom("RESOURCE_MANAGER"), self.atom("STRING"), b"Xft.dpi: %d\n" % dpi
        )

    def drop(self, target: int, *paths: Path) -> None:
        """Plays the source's part in the XDND protocol."""
        uri_list = self.atom("text/uri-list")
        self.call("XSetSelectionOwner", self.atom("XdndSelection"), self.window, 0)
        for message, data in (("XdndEnter", (5 << 24, uri_list)), ("XdndDrop", (0, 0))):
            self.send(target, CLIENT_MESSAGE, target, self.atom(message), 32, self.window, *data)
        _, requestor, selection, kind, name, when = self.wait(SELECTION_REQUEST)[:6]
        self.set_property(
            requestor, name, kind, "".join(f"{path.as_uri()}\r\n" for path in paths).encode()
        )
        self.send(requestor, SELECTION_NOTIFY, requestor, selection, kind, name, when)

    def paste(self) -> str:
        name = self.atom("PASTED")
        self.call(
            "XConvertSelection",
            self.atom("CLIPBOARD"),
            self.atom("UTF8_STRING"),
            name,
            self.window,
            0,
        )
        self.wait(SELECTION_NOTIFY)
        unused, text = [c.byref(c.c_long()) for _ in range(4)], c.c_char_p()
        self.call("XGetWindowProperty", self.window, name, 0, 1 << 24, 1, 0, *unused, c.byref(text))
        return (text.value or b"").decode()

"""A desktop portal with RemoteDesktop and GlobalShortcuts, which prints each call as JSON.

It presses the shortcut at SIGUSR1, and lets go at SIGUSR2.
"""

import json
import signal
from typing import Any

from gi.repository import Gio, GLib

PATH = "/org/freedesktop/portal/desktop"
PREFIX = "org.freedesktop.portal."
METHODS = {
    "RemoteDesktop": {
        "CreateSession": ["a{sv}"],
        "SelectDevices": ["o", "a{sv}"],
        "Start": ["o", "s", "a{sv}"],
        "NotifyKeyboardKeysym": ["o", "a{sv}", "i", "u"],
    },
    "GlobalShortcuts": {
        "CreateSession": ["a{sv}"],
        "BindShortcuts": ["o", "a(sa{sv})", "s", "a{sv}"],
    },
}


def description_of(interface: str) -> Any:
    methods = "".join(
        f'<method name="{name}">'
        + "".join(f'<arg type="{kind}"/>' for kind in kinds)
        + ("" if name.startswith("Notify") else '<arg type="o" direction="out"/>')
        + "</method>"
        for name, kinds in METHODS[interface].items()
    )
    whole = f'<node><interface name="{PREFIX}{interface}">{methods}</interface></node>'
    return Gio.DBusNodeInfo.new_for_xml(whole).interfaces[0]


def answer(bus: Any, sender: str, _: str, interface: str, method: str, *rest: Any) -> None:
    arguments, call = rest[0].unpack(), rest[1]
    print(json.dumps([method, *arguments]), flush=True)
    if method.startswith("Notify"):
        call.return_value(None)
        return
    results = {"devices": GLib.Variant("u", 1), "restore_token": GLib.Variant("s", "granted")}
    if method == "CreateSession":
        results = {"session_handle": GLib.Variant("s", f"{PATH}/{interface.removeprefix(PREFIX)}")}
    request = f"{PATH}/request/{sender[1:].replace('.', '_')}/{arguments[-1]['handle_token']}"
    call.return_value(GLib.Variant("(o)", (request,)))
    response = GLib.Variant("(ua{sv})", (0, results))
    bus.emit_signal(sender, request, f"{PREFIX}Request", "Response", response)


def main() -> None:
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    for interface in METHODS:
        bus.register_object(PATH, description_of(interface), answer)
    shortcut = GLib.Variant("(osta{sv})", (f"{PATH}/GlobalShortcuts", "dictate", 0, {}))
    for number, name in ((signal.SIGUSR1, "Activated"), (signal.SIGUSR2, "Deactivated")):
        emitted = (None, PATH, f"{PREFIX}GlobalShortcuts", name, shortcut)
        GLib.unix_signal_add(0, number, bus.emit_signal, *emitted)
    Gio.bus_own_name_on_connection(bus, f"{PREFIX}Desktop", 0, lambda *_: print("up", flush=True))
    GLib.MainLoop().run()


if __name__ == "__main__":
    main()

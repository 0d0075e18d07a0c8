"""A desktop portal that prefers dark, and changes to light at SIGUSR1."""

import signal
from typing import Any

from gi.repository import Gio, GLib

PATH = "/org/freedesktop/portal/desktop"
INTERFACE = "org.freedesktop.portal.Settings"
DESCRIPTION = f"""<node><interface name="{INTERFACE}"><method name="Read">
<arg type="s"/><arg type="s"/><arg type="v" direction="out"/></method></interface></node>"""


def answer(*call: Any) -> None:
    call[-1].return_value(GLib.Variant("(v)", (GLib.Variant("v", GLib.Variant("u", 1)),)))


def main() -> None:
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    bus.register_object(PATH, Gio.DBusNodeInfo.new_for_xml(DESCRIPTION).interfaces[0], answer)
    light = GLib.Variant(
        "(ssv)", ("org.freedesktop.appearance", "color-scheme", GLib.Variant("u", 2))
    )
    GLib.unix_signal_add(
        0, signal.SIGUSR1, bus.emit_signal, None, PATH, INTERFACE, "SettingChanged", light
    )
    Gio.bus_own_name_on_connection(
        bus, "org.freedesktop.portal.Desktop", 0, lambda *_: print("dark", flush=True)
    )
    GLib.MainLoop().run()


if __name__ == "__main__":
    main()

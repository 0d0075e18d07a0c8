#include "app/screen/wayland_connection.h"

#include "support/error.h"
#include "support/user_folders.h"

namespace earful::screen {

WaylandConnection::WaylandConnection()
    : display_(wl_display_connect(nullptr), wl_display_disconnect) {
    static constexpr wl_registry_listener listener{
        [](void* self, wl_registry*, std::uint32_t name, const char* interface, std::uint32_t) {
            static_cast<WaylandConnection*>(self)->globals_.try_emplace(interface, name);
        },
        [](void*, wl_registry*, std::uint32_t) {}};
    if (!display_) fail("the Wayland compositor does not answer; check WAYLAND_DISPLAY");
    registry_ = own(wl_display_get_registry(display_.get()));
    wl_registry_add_listener(registry_, &listener, this);
    settle();
}

WaylandConnection::~WaylandConnection() {
    for (wl_proxy* object : objects_) wl_proxy_destroy(object);
}

void WaylandConnection::settle() const {
    if (wl_display_roundtrip(display_.get()) < 0)
        fail("the Wayland compositor has closed the connection; start dictation again");
}

void* WaylandConnection::bind_untyped(const wl_interface& interface, std::uint32_t version) {
    if (!offers(interface)) fail("the Wayland compositor has no {}; try another", interface.name);
    return wl_registry_bind(registry_, globals_.at(interface.name), &interface, version);
}

File file_for_compositor(std::string_view bytes) {
    File file = nameless_file(path_variable("XDG_RUNTIME_DIR").value_or(scratch_folder()));
    file.write(bytes);
    return file;
}

}  // namespace earful::screen

#pragma once

#include <wayland-client.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/platform/file.h"

namespace earful::screen {

/// A connection to the compositor, which owns the objects that it is given. For one thread.
class WaylandConnection {
public:
    /// Throws Error.
    WaylandConnection();
    WaylandConnection(const WaylandConnection&) = delete;
    WaylandConnection& operator=(const WaylandConnection&) = delete;
    ~WaylandConnection();

    bool offers(const wl_interface& interface) const { return globals_.contains(interface.name); }
    /// Throws Error unless it is on offer.
    template <class Object = wl_proxy>
    Object* bind(const wl_interface& interface, std::uint32_t version = 1) {
        return own(static_cast<Object*>(bind_untyped(interface, version)));
    }
    template <class Object>
    Object* own(Object* object) {
        objects_.push_back(reinterpret_cast<wl_proxy*>(object));
        return object;
    }
    /// Returns once the compositor has handled all requests so far, and we its events. Throws
    /// Error.
    void settle() const;

private:
    void* bind_untyped(const wl_interface& interface, std::uint32_t version);

    std::unique_ptr<wl_display, decltype(&wl_display_disconnect)> display_;
    wl_registry* registry_ = nullptr;
    std::map<std::string, std::uint32_t> globals_;
    std::vector<wl_proxy*> objects_;
};

/// For a request of an extension, by its place in the interface. Null stands for a new object.
template <class... Arguments>
wl_proxy* request(wl_proxy* object, std::uint32_t number, const wl_interface* made,
                  Arguments... arguments) {
    return wl_proxy_marshal_flags(object, number, made, 1, 0, arguments...);
}

/// Bytes that the compositor can map.
File file_for_compositor(std::string_view bytes);

}  // namespace earful::screen

#include "app/screen/wayland_overlay.h"

#include <array>

#include "app/screen/wayland_connection.h"

namespace earful::screen {
namespace {

// The protocol wlr-layer-shell-unstable-v1, as far as the last request that is used.
std::array<const wl_interface*, 4> layer_types{};
const std::array<wl_message, 7> layer_requests{
    {{"set_size", "uu", layer_types.data()},
     {"set_anchor", "u", layer_types.data()},
     {"set_exclusive_zone", "i", layer_types.data()},
     {"set_margin", "iiii", layer_types.data()},
     {"set_keyboard_interactivity", "u", layer_types.data()},
     {"get_popup", "o", layer_types.data()},
     {"ack_configure", "u", layer_types.data()}}};
const std::array<wl_message, 2> layer_events{
    {{"configure", "uuu", layer_types.data()}, {"closed", "", layer_types.data()}}};
const wl_interface layer_surface{"zwlr_layer_surface_v1", 1, 7,
                                 layer_requests.data(),   2, layer_events.data()};
std::array<const wl_interface*, 5> shell_types{&layer_surface, &wl_surface_interface,
                                               &wl_output_interface};
const wl_message shell_request{"get_layer_surface", "no?ous", shell_types.data()};
const wl_interface layer_shell{"zwlr_layer_shell_v1", 1, 1, &shell_request, 0, nullptr};
constexpr std::uint32_t set_size = 0;
constexpr std::uint32_t set_anchor = 1;
constexpr std::uint32_t set_margin = 3;
constexpr std::uint32_t ack_configure = 6;
constexpr std::uint32_t top_layer = 3;
constexpr std::uint32_t bottom_edge = 2;

}  // namespace

struct WaylandOverlay::Surface {
    int width = 0;
    int height = 0;
    WaylandConnection connection{};
    wl_compositor* compositor = connection.bind<wl_compositor>(wl_compositor_interface, 3);
    wl_shm* memory = connection.bind<wl_shm>(wl_shm_interface);
    wl_surface* surface = connection.own(wl_compositor_create_surface(compositor));
    wl_proxy* layer = connection.own(request(connection.bind(layer_shell), 0, &layer_surface,
                                             nullptr, surface, nullptr, top_layer, "earful"));
    std::unique_ptr<wl_buffer, void (*)(wl_buffer*)> shown{nullptr, wl_buffer_destroy};
    bool is_placed = false;
};

bool WaylandOverlay::is_possible() {
    return WaylandConnection().offers(layer_shell);
}

WaylandOverlay::WaylandOverlay(int width, int height, int margin)
    : surface_(new Surface{width, height}) {
    const auto hear = [](const void*, void* layer, std::uint32_t event, const wl_message*,
                         wl_argument* arguments) {
        auto* object = static_cast<wl_proxy*>(layer);
        const bool is_placed = event == 0;  // Or else its screen has gone.
        static_cast<Surface*>(wl_proxy_get_user_data(object))->is_placed = is_placed;
        if (is_placed) request(object, ack_configure, nullptr, arguments[0].u);
        return 0;
    };
    Surface& own = *surface_;
    wl_proxy_add_dispatcher(own.layer, hear, nullptr, &own);
    request(own.layer, set_size, nullptr, width, height);
    request(own.layer, set_anchor, nullptr, bottom_edge);
    request(own.layer, set_margin, nullptr, 0, 0, margin, 0);
    wl_surface_set_input_region(own.surface,
                                own.connection.own(wl_compositor_create_region(own.compositor)));
    wl_surface_set_buffer_scale(own.surface, scale);
    wl_surface_commit(own.surface);
    own.connection.settle();
}

WaylandOverlay::~WaylandOverlay() = default;

void WaylandOverlay::show(std::string_view pixels) {
    Surface& own = *surface_;
    own.connection.settle();
    if (!own.is_placed) return;
    wl_shm_pool* pool = wl_shm_create_pool(own.memory, file_for_compositor(pixels).descriptor(),
                                           static_cast<int>(pixels.size()));
    wl_buffer* buffer = wl_shm_pool_create_buffer(pool, 0, scale * own.width, scale * own.height,
                                                  4 * scale * own.width, WL_SHM_FORMAT_ARGB8888);
    wl_shm_pool_destroy(pool);
    wl_surface_attach(own.surface, buffer, 0, 0);
    wl_surface_damage(own.surface, 0, 0, own.width, own.height);
    wl_surface_commit(own.surface);
    own.shown.reset(buffer);
    own.connection.settle();
}

}  // namespace earful::screen

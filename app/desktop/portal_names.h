#pragma once

// Where the desktop's portal is on the session bus.
namespace earful::desktop {

inline constexpr const char* portal_service = "org.freedesktop.portal.Desktop";
inline constexpr const char* portal_object = "/org/freedesktop/portal/desktop";

}  // namespace earful::desktop

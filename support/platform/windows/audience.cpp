#include "support/platform/audience.h"

#include <aclapi.h>

#include "support/platform/windows/handles.h"

namespace earful {

// A file that takes no permissions from its folder has been restricted by hand.
Audience Audience::of(const std::filesystem::path& source) {
    void* found = nullptr;
    if (::GetNamedSecurityInfoW(source.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr,
                                nullptr, nullptr, nullptr, &found) != ERROR_SUCCESS)
        return {};
    const LocalMemory security(found, ::LocalFree);
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    DWORD revision = 0;
    ::GetSecurityDescriptorControl(found, &control, &revision);
    return (control & SE_DACL_PROTECTED) != 0 ? owner_only() : Audience();
}

unsigned Audience::mode_in(const std::filesystem::path& /*folder*/) const {
    return has_everyone_ ? 0666 : 0600;
}

}  // namespace earful

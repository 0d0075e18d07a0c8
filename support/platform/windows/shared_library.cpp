#include "support/platform/shared_library.h"

#include <windows.h>

#include "support/error.h"

namespace earful {

std::filesystem::path folder_of_own_code() {
    std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
    path.resize(::GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return std::filesystem::path(path).parent_path();
}

SharedLibrary::SharedLibrary(const std::filesystem::path& name)
    : handle_(::LoadLibraryW(name.c_str())) {
    if (handle_ == nullptr) fail("{} cannot be loaded (error {})", name.string(), ::GetLastError());
}

void* SharedLibrary::address_of(const char* name) const {
    return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace earful

#pragma once

#include <filesystem>

// Code that is loaded while the program runs.
namespace earful {

/// The folder of the program or library that Earful's own code was loaded from.
std::filesystem::path folder_of_own_code();

/// It is never unloaded.
class SharedLibrary {
public:
    /// On Linux, the library sees only one core while it loads, so it starts no threads for the
    /// others. Throws Error.
    explicit SharedLibrary(const std::filesystem::path& name);

    /// Null if the library has no such function.
    template <class Function>
    Function* find(const char* name) const {
        return reinterpret_cast<Function*>(address_of(name));
    }

private:
    void* address_of(const char* name) const;

    void* handle_;
};

}  // namespace earful

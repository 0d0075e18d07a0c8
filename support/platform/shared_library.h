#pragma once

// Code that is loaded while the program runs.
namespace earful {

/// It is never unloaded.
class SharedLibrary {
public:
    /// The library sees only one core while it loads, so it starts no threads for the others.
    /// Throws Error.
    explicit SharedLibrary(const char* name);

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

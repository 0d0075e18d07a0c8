#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace earful {

/// A node of a pickle, as inert data. A call is recorded, never made.
struct PickleValue {
    enum class Kind : std::uint8_t {
        other,  ///< None, a float or a huge integer: nothing that locates a tensor.
        integer,
        string,
        sequence,    ///< A tuple or list, in `items`.
        dictionary,  ///< Keys and values alternate in `items`.
        global,      ///< `text` is "module.name".
        call,        ///< `text` names the callee and `items` are its arguments.
        persistent,  ///< A reference to outside the pickle, described by `items`.
    };

    Kind kind = Kind::other;
    std::int64_t integer = 0;
    std::string text;
    std::vector<PickleValue*> items;
};

/// Parses the pickles that `torch.save` writes. It has no means to run code, and it refuses any
/// global other than those that describe tensors and plain containers.
class Pickle {
public:
    /// Throws Error with a cause that reads on from a file's name.
    explicit Pickle(std::string_view bytes);
    Pickle(const Pickle&) = delete;
    Pickle& operator=(const Pickle&) = delete;

    const PickleValue& root() const { return *root_; }

private:
    std::deque<PickleValue> values_;  ///< Flat, so that cycles and depth cost nothing to free.
    const PickleValue* root_;
};

}  // namespace earful

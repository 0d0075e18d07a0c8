#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace earful::server {

/// Reads multipart/form-data in pieces of any size, and holds only a part's headers. Calls throw
/// Refusal.
class MultipartReader {
public:
    struct Sink {
        std::function<void(const std::string& name)> begin_part;
        std::function<void(std::string_view bytes)> add_to_part;
    };

    /// `type` is the request's Content-Type.
    MultipartReader(const std::string& type, Sink sink);

    void push(std::string_view bytes);
    /// Throws unless the last part has ended.
    void finish() const;

private:
    enum class Place : std::uint8_t { preamble, after_delimiter, content, epilogue };

    // These return whether they came to the next place.
    bool read_content();
    bool read_headers();

    Sink sink_;
    std::string delimiter_;
    std::string unread_ = "\r\n";  ///< So that the first delimiter looks like the others.
    Place place_ = Place::preamble;
    std::size_t parts_ = 0;
};

}  // namespace earful::server

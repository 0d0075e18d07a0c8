#include "server/reading/multipart.h"

#include <algorithm>

#include "server/wire/refusal.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful::server {
namespace {

constexpr std::size_t largest_part_head = 16'384;
constexpr std::size_t most_parts = 5000;

/// The value of a header's parameter, with or without quotes.
std::string parameter_in(std::string_view header, std::string_view name) {
    static const Pattern parameter(R"(;\s*+[\w*-]++\s*+=\s*+(?:"[^"]*+"|[^;]*+))");
    const std::string valid = valid_utf8(header);
    for (const TextSpan span : parameter.find_all(valid)) {
        const std::string_view pair = span.in(valid).substr(1);
        if (ascii_lowercase(trim(pair.substr(0, pair.find('=')))) != name) continue;
        std::string value(trim(pair.substr(pair.find('=') + 1)));
        std::erase(value, '"');
        return value;
    }
    return "";
}

}  // namespace

MultipartReader::MultipartReader(const std::string& type, Sink sink) : sink_(std::move(sink)) {
    constexpr std::size_t longest_boundary = 200;
    if (!ascii_lowercase(type).starts_with("multipart/form-data"))
        refuse(400, "the request is not multipart/form-data; send the audio as a form's file");
    const std::string boundary = parameter_in(type, "boundary");
    if (boundary.empty() || boundary.size() > longest_boundary)
        refuse(400,
               "the Content-Type has no usable boundary; let the HTTP library set that header");
    delimiter_ = "\r\n" + std::string(2, '-') + boundary;
}

void MultipartReader::push(std::string_view bytes) {
    unread_ += bytes;
    while (place_ != Place::epilogue &&
           (place_ == Place::after_delimiter ? read_headers() : read_content())) {
    }
    if (place_ == Place::epilogue) unread_.clear();
}

bool MultipartReader::read_content() {
    const std::size_t found = unread_.find(delimiter_);
    const bool ends = found != std::string::npos;
    const std::size_t size =
        ends ? found : unread_.size() - std::min(unread_.size(), delimiter_.size());
    if (place_ == Place::content && size > 0)
        sink_.add_to_part(std::string_view(unread_).substr(0, size));
    unread_.erase(0, size + (ends ? delimiter_.size() : 0));
    if (ends) place_ = Place::after_delimiter;
    return ends;
}

bool MultipartReader::read_headers() {
    if (unread_.starts_with("--")) {
        place_ = Place::epilogue;
        return true;
    }
    const std::size_t end = unread_.find("\r\n\r\n");
    if (end == std::string::npos && unread_.size() < largest_part_head + 4) return false;
    if (end > largest_part_head || ++parts_ > most_parts)
        refuse(400, "the form has over {} parts, or a part with overlong headers; send fewer",
               most_parts);
    std::string name;
    for (const std::string& line : split(std::string_view(unread_).substr(0, end), '\n')) {
        if (ascii_lowercase(line).starts_with("content-disposition:"))
            name = parameter_in(line, "name");
    }
    unread_.erase(0, end + 4);
    place_ = Place::content;
    sink_.begin_part(name);
    return true;
}

void MultipartReader::finish() const {
    if (place_ != Place::epilogue)
        refuse(400, "the form ends before its last boundary; send all of it");
}

}  // namespace earful::server

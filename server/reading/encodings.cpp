#include "server/reading/encodings.h"

#include <curl/curl.h>
#include <openssl/evp.h>

#include <algorithm>
#include <memory>

#include "server/wire/refusal.h"
#include "support/json_depth.h"

namespace earful::server {
namespace {

/// Null if it is absent or null.
const Json* value_at(const Json& object, const char* key, Json::value_t type, const char* kind) {
    const auto found = object.find(key);
    if (found == object.end() || found->is_null()) return nullptr;
    if (found->type() != type) refuse(400, "\"{}\" has the wrong type; give {}", key, kind);
    return &*found;
}

}  // namespace

std::string percent_decoded(std::string_view text) {
    if (text.empty()) return "";
    int size = 0;
    const std::unique_ptr<char, decltype(&curl_free)> bytes(
        curl_easy_unescape(nullptr, std::string(text).c_str(), static_cast<int>(text.size()),
                           &size),
        curl_free);
    if (!bytes) throw std::bad_alloc();
    return {bytes.get(), static_cast<std::size_t>(size)};
}

std::string base64_decoded(std::string_view text) {
    const std::unique_ptr<EVP_ENCODE_CTX, decltype(&EVP_ENCODE_CTX_free)> decoder(
        EVP_ENCODE_CTX_new(), EVP_ENCODE_CTX_free);
    if (!decoder) throw std::bad_alloc();
    std::string bytes(text.size() + 3, '\0');
    auto* output = reinterpret_cast<unsigned char*>(bytes.data());
    int size = 0;
    int rest = 0;
    EVP_DecodeInit(decoder.get());
    // OpenSSL takes a dash for the end, and would drop what follows.
    if (text.find('-') != std::string_view::npos ||
        EVP_DecodeUpdate(decoder.get(), output, &size,
                         reinterpret_cast<const unsigned char*>(text.data()),
                         static_cast<int>(text.size())) < 0 ||
        EVP_DecodeFinal(decoder.get(), output + size, &rest) < 0)
        refuse(400, "the audio is not base64; encode it with the standard alphabet and padding");
    bytes.resize(static_cast<std::size_t>(size) + static_cast<std::size_t>(rest));
    return bytes;
}

Json object_in(std::string_view text) {
    // A parsed value takes many times the memory of its text.
    constexpr std::ptrdiff_t most_values = 100'000;
    Json value = is_nested_too_deeply(text) || std::ranges::count(text, ',') > most_values
                     ? Json()
                     : Json::parse(text, nullptr, false);
    if (!value.is_object())
        refuse(400, "the message is not a JSON object of a usual size; send one");
    return value;
}

std::string json_text(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string text_at(const Json& object, const char* key) {
    const Json* value = value_at(object, key, Json::value_t::string, "a string");
    return value == nullptr ? "" : value->get<std::string>();
}

std::vector<std::string> texts_at(const Json& object, const char* key) {
    const Json* value = value_at(object, key, Json::value_t::array, "a list");
    if (value == nullptr) return {};
    if (!std::ranges::all_of(*value, &Json::is_string))
        refuse(400, "\"{}\" has the wrong type; give a list of strings", key);
    return value->get<std::vector<std::string>>();
}

const Json& object_at(const Json& object, const char* key) {
    static const Json empty = Json::object();
    const Json* value = value_at(object, key, Json::value_t::object, "an object");
    return value == nullptr ? empty : *value;
}

int number_at(const Json& object, const char* key, int usual, int least, int most) {
    const Json* value = value_at(object, key, Json::value_t::number_unsigned, "a whole number");
    if (value == nullptr) return usual;
    const auto number = value->get<std::uint64_t>();
    if (std::cmp_less(number, least) || std::cmp_greater(number, most))
        refuse(400, "\"{}\" is {}; give {} to {}", key, number, least, most);
    return static_cast<int>(number);
}

}  // namespace earful::server

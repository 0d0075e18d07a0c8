#include "models/tokenizers/token_table.h"

#include <nlohmann/json.hpp>

#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include "models/checkpoint/json_file.h"
#include "support/error.h"
#include "support/platform/file.h"

namespace earful {
namespace {

using nlohmann::json;

constexpr std::uint64_t largest_file = 64U << 20U;
constexpr std::size_t most_tokens = 1U << 20U;

/// Printable Latin-1 bytes are spelt as themselves, and the other 68, in order, from U+0100 on.
constexpr auto byte_of_character = [] {
    std::array<char, 256 + 68> bytes{};
    std::size_t next = 256;
    for (std::size_t byte = 0; byte < 256; ++byte) {
        const bool printable = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        bytes.at(printable ? byte : next++) = static_cast<char>(byte);
    }
    return bytes;
}();

void append_bytes(std::string_view piece, std::string& bytes) {
    for (std::size_t i = 0; i < piece.size(); ++i) {
        unsigned character = static_cast<unsigned char>(piece[i]);
        if (character >= 0xC0 && i + 1 < piece.size()) {
            character =
                (character & 0x3FU) << 6U | (static_cast<unsigned char>(piece[++i]) & 0x3FU);
        }
        if (character < byte_of_character.size()) bytes += byte_of_character.at(character);
    }
}

/// SentencePiece writes a space as U+2581, and a stray byte as "<0xE4>".
void append_text(std::string_view piece, std::string& bytes) {
    constexpr std::string_view space = "▁";
    if (unsigned byte = 0; piece.size() == 6 && piece.starts_with("<0x") &&
                           std::from_chars(&piece[3], &piece[5], byte, 16).ptr == &piece[5]) {
        bytes += static_cast<char>(byte);
        return;
    }
    while (!piece.empty()) {
        const bool is_space = piece.starts_with(space);
        bytes += is_space ? ' ' : piece.front();
        piece.remove_prefix(is_space ? space.size() : 1);
    }
}

/// Picks the tokens out of any of a tokenizer's files as they stream by: building a tree of a whole
/// tokenizer.json would take as long as loading the weights.
class TokenCollector final : public json::json_sax_t {
public:
    enum class Layout : std::uint8_t { tokenizer, pieces, added, config };

    TokenCollector(Layout layout, std::vector<std::string>& pieces,
                   std::map<std::string, Token>& added)
        : layout_(layout), pieces_(pieces), added_(added) {}

    bool number_unsigned(number_unsigned_t id) override {
        if (layout_ == Layout::config) return true;
        const bool in_table = layout_ != Layout::tokenizer
                                  ? keys_.size() == 1
                                  : keys_.size() == 3 && keys_[0] == "model" && keys_[1] == "vocab";
        if (!in_table && !in_added_token("id")) return true;
        if (id >= most_tokens) return false;
        if (!in_table) {
            id_ = static_cast<Token>(id);
        } else if (layout_ == Layout::added || keys_.back() == "<|endoftext|>") {
            added_[keys_.back()] = static_cast<Token>(id);
        } else {
            pieces_.resize(std::max(pieces_.size(), id + 1));
            pieces_[id] = keys_.back();
        }
        return true;
    }
    bool string(string_t& text) override {
        if (in_added_token("content")) content_ = text;
        if (keys_.size() == 3 && keys_[0] == "added_tokens_decoder" && keys_[2] == "content") {
            Token id = most_tokens;
            std::from_chars(keys_[1].data(), keys_[1].data() + keys_[1].size(), id);
            added_[text] = id;
            return id < most_tokens;
        }
        return true;
    }
    bool key(string_t& name) override {
        keys_.back() = name;
        return true;
    }
    bool start_object(std::size_t /*size*/) override {
        keys_.emplace_back();
        return true;
    }
    bool end_object() override {
        keys_.pop_back();
        if (keys_.size() == 1 && id_) added_[content_] = *std::exchange(id_, std::nullopt);
        return true;
    }

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_array(std::size_t /*size*/) override { return true; }
    bool end_array() override { return true; }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const json::exception& /*error*/) override {
        return false;
    }

private:
    bool in_added_token(std::string_view field) const {
        return keys_.size() == 2 && keys_[0] == "added_tokens" && keys_[1] == field;
    }

    Layout layout_;
    std::vector<std::string>& pieces_;
    std::map<std::string, Token>& added_;
    std::vector<std::string> keys_;  ///< The current key of each open object.
    std::optional<Token> id_;
    std::string content_;
};

}  // namespace

TokenTable::TokenTable(ModelFiles& files, Spelling spelling, std::size_t rows)
    : spelling_(spelling), rows_(rows), origin_(files.origin()) {
    const auto path = files.require({"tokenizer.json", "vocab.json"});
    read(path);
    if (pieces_.empty()) fail_damaged(path, "holds no vocabulary");
    if (path.filename() == "vocab.json")
        read(files.require({"added_tokens.json", "tokenizer_config.json"}));
    if (pieces_.size() > rows) fail_mismatched(fmt::format("it has more than {} tokens", rows));
    for (const auto& [name, id] : added_) {  // Some tokenizers list digits here too.
        if (id < pieces_.size() && name.starts_with('<') && !name.starts_with("<0x"))
            pieces_[id].clear();
    }
}

void TokenTable::fail_mismatched(std::string_view cause) const {
    fail("the tokenizer of {} does not match its model: {}; take all its files from one source",
         origin_, cause);
}

Token TokenTable::control(const std::string& name) const {
    const auto found = added_.find(name);
    if (found == added_.end()) fail_mismatched("it lacks " + name);
    if (found->second >= rows_) fail_mismatched(name + " is out of range");
    return found->second;
}

std::optional<Token> TokenTable::find(std::string_view piece) const {
    const auto found = std::ranges::find(pieces_, piece);
    if (found == pieces_.end()) return std::nullopt;
    return static_cast<Token>(found - pieces_.begin());
}

void TokenTable::read(const std::filesystem::path& path) {
    using Layout = TokenCollector::Layout;
    Layout layout = Layout::tokenizer;
    if (path.filename() == "vocab.json") layout = Layout::pieces;
    if (path.filename() == "added_tokens.json") layout = Layout::added;
    if (path.filename() == "tokenizer_config.json") layout = Layout::config;
    TokenCollector collector(layout, pieces_, added_);
    if (!json::sax_parse(shallow_json(read_file(path, largest_file), path), &collector)) {
        fail_damaged(path, "is not a valid tokenizer file in UTF-8");
    }
}

std::string TokenTable::bytes(std::span<const Token> tokens) const {
    std::string bytes;
    for (const Token token : tokens) {
        if (token < pieces_.size())
            (spelling_ == Spelling::byte_level ? append_bytes : append_text)(pieces_[token], bytes);
    }
    return bytes;
}

}  // namespace earful

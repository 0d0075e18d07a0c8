#include "models/hub/content_hash.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "support/error.h"

namespace earful {

bool has_hub_hash(const File& file, const std::string& hash, const Cancellation& cancellation) {
    const bool is_git_blob = hash.size() == 40;
    const std::uint64_t size = file.size();
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> digest(EVP_MD_CTX_new(),
                                                                    EVP_MD_CTX_free);
    if (!digest ||
        EVP_DigestInit_ex(digest.get(), is_git_blob ? EVP_sha1() : EVP_sha256(), nullptr) != 1) {
        fail("cannot start a hash; check OpenSSL's configuration");
    }
    if (is_git_blob) {
        const std::string header = fmt::format("blob {}", size);
        EVP_DigestUpdate(digest.get(), header.c_str(), header.size() + 1);
    }
    std::vector<std::byte> block(1U << 20U);
    for (std::uint64_t offset = 0; offset < size; offset += block.size()) {
        cancellation.throw_if_requested();
        block.resize(std::min<std::uint64_t>(block.size(), size - offset));
        file.read_at(offset, block);
        EVP_DigestUpdate(digest.get(), block.data(), block.size());
    }
    std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
    unsigned length = 0;
    EVP_DigestFinal_ex(digest.get(), bytes.data(), &length);
    return fmt::format("{:02x}", fmt::join(std::span(bytes).first(length), "")) == hash;
}

}  // namespace earful

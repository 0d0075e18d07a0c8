#include "support/zip.h"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <memory>

#include "support/error.h"

namespace earful {
namespace {

la_ssize_t append_to_string(archive* /*writer*/, void* target, const void* bytes, size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(bytes), size);
    return static_cast<la_ssize_t>(size);
}

}  // namespace

std::string zipped(std::span<const ZipEntry> entries) {
    std::string bytes;
    const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(),
                                                             archive_write_free);
    const auto check = [&](auto status) {
        if (status < 0)
            fail("a document could not be packed: {}; try another format",
                 archive_error_string(writer.get()));
    };
    check(archive_write_set_format_zip(writer.get()));
    check(archive_write_set_bytes_per_block(writer.get(), 0));
    check(archive_write_open(writer.get(), &bytes, nullptr, append_to_string, nullptr));
    for (const auto& [name, content] : entries) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_filetype(entry.get(), AE_IFREG);
        archive_entry_set_perm(entry.get(), 0644);
        archive_entry_set_size(entry.get(), std::ssize(content));
        check(archive_write_header(writer.get(), entry.get()));
        check(archive_write_data(writer.get(), content.data(), content.size()));
    }
    check(archive_write_close(writer.get()));
    return bytes;
}

std::optional<std::string> unzipped(std::string_view archive, std::string_view name,
                                    std::size_t limit) {
    const std::unique_ptr<::archive, int (*)(::archive*)> reader(archive_read_new(),
                                                                 archive_read_free);
    archive_read_support_format_zip_seekable(reader.get());
    if (archive_read_open_memory(reader.get(), archive.data(), archive.size()) != ARCHIVE_OK)
        return std::nullopt;
    for (archive_entry* entry = nullptr;
         archive_read_next_header(reader.get(), &entry) == ARCHIVE_OK;) {
        const char* path = archive_entry_pathname(entry);
        if (path == nullptr || path != name) continue;
        std::string content;
        std::array<char, 1U << 14U> block{};
        while (content.size() <= limit) {
            const la_ssize_t count = archive_read_data(reader.get(), block.data(), block.size());
            if (count < 0) break;
            if (count == 0) return content;
            content.append(block.data(), static_cast<std::size_t>(count));
        }
        return std::nullopt;
    }
    return "";
}

}  // namespace earful

#include "models/checkpoint/packed_cache.h"

#include <cstring>
#include <fstream>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "models/checkpoint/safetensors.h"
#include "models/kernels/cpu.h"
#include "models/layers/linear.h"
#include "support/fingerprint.h"

namespace earful::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_under(const fs::path& root) {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(root)) {
        if (entry.path().filename() != "checkpoint" && entry.is_regular_file())
            files.push_back(entry.path());
    }
    return files;
}

}  // namespace

TEST_CASE("the packed cache gives back only what is whole and current", "[packed]") {
    const TemporaryFolder folder;
    const fs::path root = folder.path() / "cache";
    const fs::path weights = folder.write("weights", "first");
    const auto values = noise(3000, 1);
    const auto bytes = std::as_bytes(std::span(values));
    const auto find = [&] { return PackedCache(root, {weights}).find("layer", bytes.size()); };
    const auto open = [&] { return PackedCache(root, {weights}).open("layer"); };
    CHECK_FALSE(find());
    CHECK_FALSE(open());
    PackedCache(root, {weights}).keep("layer", bytes);
    REQUIRE(find());
    CHECK(std::memcmp(find().get(), bytes.data(), bytes.size()) == 0);
    CHECK_FALSE(PackedCache(root, {weights}).find("other", bytes.size()));
    CHECK_FALSE(PackedCache(root, {weights}).find("layer", bytes.size() - 1));

    const fs::path entry = entries_under(root).at(0);
    SECTION("a byte is damaged") {
        std::fstream(entry).seekp(GENERATE(0, 7001, 12015)).put('!');
    }
    SECTION("it is cut short") {
        fs::resize_file(entry, GENERATE(0U, 12000U));
    }
    SECTION("the weights have changed") {
        folder.write("weights", "other");
    }
    CHECK_FALSE(find());
    CHECK_FALSE(open());
    PackedCache(root, {weights}).keep("layer", bytes);
    CHECK(find());
    CHECK(open());
    CHECK(entries_under(root).size() == 1);
}

TEST_CASE("an open entry outlasts its replacement and the cache's deletion", "[packed]") {
    const TemporaryFolder folder;
    const PackedCache cache(folder.path() / "cache", {folder.write("weights", "first")});
    const auto values = noise(3000, 1);
    cache.keep("silence", std::as_bytes(std::span(values)));
    const File file = cache.open("silence").value();
    cache.keep("silence", {});
    std::error_code ignored;
    CHECK(remove_tree(folder.path() / "cache", ignored) > 0);
    std::vector<float> read(values.size());
    file.read_at(0, std::as_writable_bytes(std::span(read)));
    CHECK(read == values);
}

TEST_CASE("the packed cache forgets checkpoints that are gone, and nothing else", "[packed]") {
    const TemporaryFolder folder;
    const fs::path root = folder.path() / "cache";
    const auto keep = [&](const char* name) {
        PackedCache(root, {folder.write(name, name)}).keep("layer", {});
    };
    keep("gone");
    keep("kept");
    fs::create_directory(root / "notes");
    const fs::path note = folder.write("cache/notes/mine.txt", "text");
    make_shortcut(root / "notes/checkpoint", folder.path() / "gone");
    const fs::path draft =
        root / fingerprint_of(fs::canonical(folder.path() / "kept").string()) / ".earful-1-0.part";
    std::ofstream(draft) << "left by a killed run";
    fs::last_write_time(draft, fs::last_write_time(draft) - std::chrono::hours(2));
    fs::remove(folder.path() / "gone");
    keep("new");
    CHECK(entries_under(root).size() == 3);
    CHECK(fs::exists(note));
    CHECK(fs::exists(folder.path() / "kept"));
}

TEST_CASE("a packed cache that cannot be written is done without", "[packed]") {
    const TemporaryFolder folder;
    const fs::path weights = folder.write("weights", "first");
    const PackedCache cache(weights / "under a file", {weights});
    cache.keep("layer", {});
    CHECK_FALSE(cache.find("layer", 0));
}

TEST_CASE("a layer from the packed cache reads no weights, and gives the same", "[packed]") {
    const TemporaryFolder folder;
    const fs::path path = folder.write("model.safetensors",
                                       to_safetensors({{"w", {70, 48}, noise(70 * 48UL, 1)}}, {}));
    LinearSource source = matrix_source(Checkpoint({path}), "w", {70, 48});
    source.cache = std::make_shared<PackedCache>(folder.path() / "cache", std::vector{path});
    bool was_read = false;
    source.read = [&was_read, read = source.read](std::size_t first, MatrixView rows) {
        was_read = true;
        read(first, rows);
    };
    const auto input = noise(48, 2);
    for (const Kernels* kernels : supported_kernels()) {
        Compute compute(Precision::int8, 1, *kernels);
        const auto run = [&](const LinearSource& own) {
            was_read = false;
            std::vector<float> output(70);
            Linear(own, compute).apply({input, 48}, {output, 70});
            return output;
        };
        const auto first = run(source);
        CHECK(was_read);
        CHECK(run(source) == first);
        CHECK_FALSE(was_read);
        CHECK(run(scaled(source, 2)) != first);
    }
}

}  // namespace earful::test

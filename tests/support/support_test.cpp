#include <array>
#include <atomic>
#include <iterator>
#include <stdexcept>
#include <thread>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "support/platform/file.h"
#include "support/text.h"
#include "support/thread_pool.h"

namespace earful::test {

TEST_CASE("a pool runs each task exactly once, loop after loop", "[support][threads]") {
    ThreadPool pool(GENERATE(1U, 2U, 5U));
    for (std::size_t count = 0; count < 300; ++count) {
        std::vector<int> runs(count);
        pool.for_each(count, [&](std::size_t index) { ++runs[index]; });
        REQUIRE(runs == std::vector<int>(count, 1));
    }
}

TEST_CASE("a pool takes loops from its own tasks and from other threads", "[support][threads]") {
    ThreadPool pool(GENERATE(2U, 3U, 5U));
    pool.share(GENERATE(false, true));
    std::atomic<int> total = 0;
    const auto nested_loops = [&] {
        for (int turn = 0; turn < 50; ++turn) {
            pool.for_each(4, [&](std::size_t) { pool.for_each(5, [&](std::size_t) { ++total; }); });
        }
    };
    std::thread other(nested_loops);
    nested_loops();
    other.join();
    CHECK(total == 2 * 50 * 4 * 5);
}

TEST_CASE("a task's exception reaches the caller and leaves the pool usable",
          "[support][threads]") {
    ThreadPool pool(3);
    const auto failing = [](std::size_t index) {
        if (index == 7) throw std::runtime_error("seventh");
    };
    CHECK_THROWS_WITH(pool.for_each(20, failing), "seventh");
    std::atomic<int> total = 0;
    pool.for_each(20, [&](std::size_t) { ++total; });
    CHECK(total == 20);
}

TEST_CASE("invalid UTF-8 is replaced and valid text is kept", "[support]") {
    CHECK(valid_utf8("Köln 今日 🙂") == "Köln 今日 🙂");
    CHECK(valid_utf8("a\xE4\xBB z") == "a\uFFFD z");
    CHECK(valid_utf8("\xED\xA0\x80") == "\uFFFD");  // A surrogate.
    CHECK(single_line("a\nb\x1b[31m\u2028c") == "a b [31m c");
    CHECK(as_continuation("\n a\nb ") == " a b");
    CHECK(as_continuation("a ") == "a");
}

TEST_CASE("text is clipped by its width on a terminal", "[support]") {
    CHECK(clip_to_columns("ab今日", 5) == "ab今");
    CHECK(clip_to_columns("e\u0301x", 1) == "e\u0301");
    CHECK(clip_to_columns("abc", 9) == "abc");
}

TEST_CASE("a thread's own objects are whole when they are destroyed", "[support]") {
    static std::atomic<int> whole = 0;
    struct Witness {
        std::array<int, 8> marks{1, 2, 3, 4, 5, 6, 7, 8};
        ~Witness() { whole += marks == std::array{1, 2, 3, 4, 5, 6, 7, 8} ? 1 : 0; }
    };
    for (int i = 0; i < 20; ++i) {
        std::thread([] {
            thread_local const Witness witness;
            static_cast<void>(witness);
        }).join();
    }
    CHECK(whole == 20);
}

TEST_CASE("a path in any alphabet comes back as it was given", "[support]") {
    const TemporaryFolder folder;
    const std::string name = "Hölla 日本語 🎤.txt";
    write_file_atomically(folder.path() / name, "text", {});
    const std::filesystem::path listed = *std::filesystem::directory_iterator(folder.path());
    CHECK(listed.filename().string() == name);
}

TEST_CASE("an atomic write replaces the file and leaves nothing beside it", "[support]") {
    const TemporaryFolder folder;
    const auto path = folder.write("out.txt", "old");
    write_file_atomically(path, "new", {});
    CHECK(read_file(path, 10) == "new");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);

#ifndef _WIN32  // It has no such modes, and only its administrators may make links.
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    std::filesystem::create_symlink("out.txt", folder.path() / "link");
    write_file_atomically(folder.path() / "link", "through", {});
    CHECK(read_file(path, 10) == "through");
    CHECK(std::filesystem::status(path).permissions() == std::filesystem::perms::owner_all);
#endif

    CHECK_THROWS_WITH(read_file(path, 2), mentions("larger than the limit"));
    const auto astray = folder.path() / "no" / "x";
    CHECK_THROWS_WITH(write_file_atomically(astray, "", {}), mentions(astray.string()));
}

}  // namespace earful::test

#include "models/checkpoint/checkpoint.h"

#include <random>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "models/checkpoint/pickle.h"
#include "models/checkpoint/safetensors.h"
#include "models/checkpoint/settings.h"
#include "models/layers/batch_norm.h"
#include "support/error.h"

namespace earful::test {
namespace {

using namespace std::string_literals;

/// Whether `read` refused; anything but success or a clear Error fails the test.
template <class Read>
bool is_refused(Read read) {
    try {
        read();
        return false;
    } catch (const Error&) {
        return true;
    }
}

std::string with_random_damage(std::string bytes, std::size_t reach, std::mt19937& random) {
    for (auto count = random() % 3 + 1; count > 0; --count) {
        bytes[random() % std::min(reach, bytes.size())] = static_cast<char>(random());
    }
    return bytes;
}

}  // namespace

TEST_CASE("an ONNX model's tensors are read, and damage to it is an error", "[checkpoint]") {
    const auto path = fixture("models/archives/tensors.onnx");
    CHECK(Checkpoint({path}).read("odd", {2, 3}) == std::vector<float>{0, 1, 2, 3, 4, 5});
    CHECK_THROWS_WITH(Checkpoint({path}).read("count", {1}), mentions("is not f32"));
    const TemporaryFolder folder;
    const std::string bytes = read_file(path, 1000);
    const auto read = [&](const std::string& content) {
        return is_refused([&] {
            Checkpoint({folder.write("a.onnx", content)}).read("odd", {2, 3});
        });
    };
    CHECK(read(bytes.substr(0, bytes.size() / 2)));
    std::mt19937 random(0);
    int refused = 0;
    for (int trial = 0; trial < 300; ++trial)
        refused += read(with_random_damage(bytes, 200, random)) ? 1 : 0;
    CHECK(refused > 50);
}

TEST_CASE("written safetensors read back, and mismatches are named", "[checkpoint]") {
    const TemporaryFolder folder;
    const auto values = noise(6, 1);
    const Checkpoint checkpoint({folder.write(
        "a.safetensors", to_safetensors({{"a", {1}, {5}}, {"b", {2, 3}, values}}, {{"k", "v"}}))});
    CHECK(checkpoint.read("b", {2, 3}) == values);
    CHECK_THROWS_WITH(checkpoint.read("b", {3, 2}), mentions("tensor b is [2, 3], not [3, 2]"));
    CHECK_THROWS_WITH(checkpoint.read("c", {1}), mentions("no tensor c"));
}

TEST_CASE("a batch norm's weight may be missing only if the network has none", "[checkpoint]") {
    const TemporaryFolder folder;
    const Checkpoint checkpoint({folder.write(
        "a.safetensors",
        to_safetensors({{"n.running_mean", {1}, {6}}, {"n.running_var", {1}, {4}}}, {}))});
    CHECK_THROWS_WITH(BatchNorm(checkpoint, "n", 1), mentions("no tensor n.weight"));
    const BatchNorm plain(checkpoint, "n", 1, BatchNorm::Affine::absent);
    CHECK(std::abs(plain.scale[0] - 0.5F) < 1e-5F);
    CHECK(std::abs(plain.shift[0] + 3) < 1e-5F);
}

TEST_CASE("a tensor that is set aside outlasts its file's rewriting", "[checkpoint]") {
    const TemporaryFolder folder;
    const auto values = noise(6, 1);
    const auto path = folder.write("a.safetensors", to_safetensors({{"a", {2, 3}, values}}, {}));
    const Tensor kept = Checkpoint({path}).set_aside("a", {2, 3});
    std::filesystem::resize_file(path, 0);
    std::vector<float> read(values.size());
    kept.read(0, read);
    CHECK(read == values);
}

TEST_CASE("a checkpoint cut anywhere is refused by name", "[checkpoint]") {
    const std::filesystem::path path =
        fixture(GENERATE("models/whisper-80/model.safetensors", "models/fsmn/model.pth.tar"));
    const std::string bytes = read_file(path, 1U << 20U);
    const TemporaryFolder folder;
    for (const std::size_t size :
         std::vector<std::size_t>{0, 7, 100, bytes.size() / 2, bytes.size() - 30}) {
        CAPTURE(size);
        const auto cut = folder.write(path.filename().string(), bytes.substr(0, size));
        CHECK_THROWS_WITH(Checkpoint({cut}), mentions(cut) && mentions("truncated"));
    }
}

TEST_CASE("a damaged safetensors header never reads out of bounds", "[checkpoint]") {
    const std::string bytes = to_safetensors({{"a", {2, 3}, noise(6, 1)}}, {});
    const TemporaryFolder folder;
    std::mt19937 random(1);
    int refused = 0;
    for (int turn = 0; turn < 500; ++turn) {
        const auto path = folder.write("a.safetensors", with_random_damage(bytes, 72, random));
        refused += is_refused([&] { Checkpoint({path}).read("a", {2, 3}); }) ? 1 : 0;
    }
    CHECK(refused > 450);
}

TEST_CASE("views in a torch archive honour offsets and strides", "[checkpoint]") {
    const Checkpoint views({fixture("models/archives/views.pt")});
    CHECK(views.read("inner", {2, 3}) == std::vector<float>{8, 9, 10, 14, 15, 16});
    CHECK(views.read("parameter", {6}) == std::vector<float>{18, 19, 20, 21, 22, 23});
    auto transposed = views.read("transposed", {6, 4});
    transposed.resize(6);
    CHECK(transposed == std::vector<float>{0, 6, 12, 18, 1, 7});
    CHECK_THROWS_WITH(views.read("steps", {}), mentions("not f32, f16 or bf16"));
}

TEST_CASE("a torch archive with one changed weight is refused", "[checkpoint]") {
    std::string bytes = read_file(fixture("models/fsmn/model.pth.tar"), 1U << 20U);
    ++bytes[bytes.find("/data/0") + 1000];
    const TemporaryFolder folder;
    CHECK_THROWS_WITH(Checkpoint({folder.write("model.pth.tar", bytes)}), mentions("damaged zip"));
}

TEST_CASE("a pickle that would call a function is refused", "[checkpoint]") {
    CHECK_THROWS_WITH(Checkpoint({fixture("models/archives/calls-function.pt")}),
                      mentions("getcwd, which is not weights"));
}

TEST_CASE("a damaged pickle is read or refused, never worse", "[checkpoint]") {
    const std::string archive = read_file(fixture("models/fsmn/model.pth.tar"), 1U << 20U);
    const std::string bytes = archive.substr(archive.find("\x80\x02}"), 4000);
    REQUIRE(Pickle(bytes).root().items.size() == 8);
    std::mt19937 random(1);
    int refused = 0;
    for (int turn = 0; turn < 1000; ++turn) {
        refused += is_refused([&] { Pickle(with_random_damage(bytes, 2000, random)); }) ? 1 : 0;
    }
    CHECK(refused > 300);
}

TEST_CASE("a pickle may be deep or hold itself", "[checkpoint]") {
    CHECK(Pickle(")" + std::string(200'000, '\x85') + ".").root().items.size() == 1);
    const Pickle cycle("]q\0h\0a."s);
    CHECK(cycle.root().items.at(0) == &cycle.root());
}

TEST_CASE("settings name the key that is wrong", "[checkpoint]") {
    const TemporaryFolder folder;
    const Settings settings(
        folder.write("a.json", "\xEF\xBB\xBF{\"n\": 4, \"s\": \"4\",\r\n \"none\": null}"));
    CHECK(settings.size("n", 4) == 4);
    CHECK_FALSE(settings.index("none"));
    CHECK_THROWS_WITH(settings.size("n", 3), mentions("\"n\" to be 1 to 3"));
    CHECK_THROWS_WITH(settings.size("s", 9), mentions("\"s\" to be a whole number"));
    CHECK_THROWS_WITH(Settings(folder.write("b.json", "{")), mentions("b.json"));
}

}  // namespace earful::test

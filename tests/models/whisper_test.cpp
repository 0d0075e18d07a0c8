#include <nlohmann/json.hpp>

#include <map>
#include <numeric>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "models/kernels/cpu.h"
#include "models/speech/families.h"
#include "models/speech/whisper/network.h"
#include "models/speech/whisper/phrases.h"
#include "models/tokenizers/byte_pair_encoder.h"

namespace earful::test {
namespace {

using Tokens = std::vector<Token>;

std::vector<std::string> whisper_variants() {
    return {"whisper-80", "whisper-128", "whisper-en"};
}

/// A tiny random checkpoint, and what `transformers` made of the fixtures' clip with it.
struct TinyWhisper {
    explicit TinyWhisper(const std::string& name)
        : folder(fixture("models/" + name)),
          expected(nlohmann::json::parse(read_file(folder / "expected.json", 1U << 20U))),
          tensors({folder / "expected.safetensors"}),
          files(locate_model(folder.string(), silent, Cancellation::never())),
          settings(folder / "config.json"),
          config(settings),
          vocabulary(*files, settings, config) {}

    std::unique_ptr<const SpeechModel> load(Compute& compute) {
        return find_recogniser(folder.string(), silent, Cancellation::never())
            ->load(compute, Cancellation::never());
    }

    std::unique_ptr<ClipStream> clip(const SpeechModel& recogniser, std::size_t dropped = 0) const {
        auto stream = recogniser.open_clip();
        in_chunks(std::span(audio).subspan(dropped), 1000,
                  [&](auto part) { stream->append(part); });
        return stream;
    }

    Observer silent;
    std::filesystem::path folder;
    nlohmann::json expected;
    Checkpoint tensors;
    std::unique_ptr<ModelFiles> files;
    Settings settings;
    whisper::Config config;
    whisper::Vocabulary vocabulary;
    std::vector<float> audio = read_audio(fixture("clip.wav"));
};

DecodeRequest english(Tokens prefix = {}, Tokens draft = {}) {
    DecodeRequest request;
    request.language = "en";
    request.prefix = std::move(prefix);
    request.draft = std::move(draft);
    return request;
}

/// Random weights magnify rounding far more than trained ones do.
double whisper_tolerance(Precision precision) {
    return precision == Precision::f32 ? 1e-4 : 0.1;
}

}  // namespace

TEST_CASE("features, encoder states and cross K/V match transformers", "[whisper]") {
    Context context;
    TinyWhisper tiny(GENERATE(from_range(whisper_variants())));
    Compute compute(GENERATE(Precision::f32, Precision::int8), 2,
                    *GENERATE(from_range(supported_kernels())));
    CAPTURE(tiny.folder, compute.precision(), compute.kernels().name);
    const auto recogniser = tiny.load(compute);
    const auto [tensors, scale] = tiny.clip(*recogniser)->tensors(context);
    REQUIRE(tensors.size() == 4);
    for (const NamedTensor& tensor : tensors) {
        CAPTURE(tensor.name);
        CHECK(relative_error(tensor.values, tiny.tensors.read(tensor.name, tensor.shape)) <
              whisper_tolerance(tensor.name == "features" ? Precision::f32 : compute.precision()));
    }
    CHECK(scale.value_or(0) == 0.25F);
}

TEST_CASE("logits match transformers, in one pass or a token at a time", "[whisper]") {
    Context context;
    TinyWhisper tiny(GENERATE(from_range(whisper_variants())));
    Compute compute(GENERATE(Precision::f32, Precision::int8), 2, preferred_kernels());
    const auto step = GENERATE(as<std::size_t>{}, 1, 7);
    CAPTURE(tiny.folder, compute.precision(), step);
    const whisper::Network network(Checkpoint(require_weights(*tiny.files)), tiny.config, compute,
                                   Cancellation::never());
    const KeyValueCache source =
        network.project(network.encode(network.features(tiny.audio, context), context));
    KeyValueCache past = network.make_past();

    const Tokens forced = tiny.expected.at("forced");
    std::vector<float> logits;
    for (std::size_t at = 0; at < forced.size(); at += step) {
        const DecoderInput input{std::span(forced).subspan(at, step),
                                 at,
                                 step,
                                 &past,
                                 {&source, tiny.config.encoder.positions}};
        const auto rows = network.decoder().decode({&input, 1}, context).flat();
        logits.insert(logits.end(), rows.begin(), rows.end());
    }
    const auto expected = tiny.tensors.read("logits", {forced.size(), tiny.config.vocabulary_size});
    CHECK(relative_error(logits, expected) < whisper_tolerance(compute.precision()));
}

TEST_CASE("greedy tokens and the detected language match transformers", "[whisper]") {
    Context context;
    TinyWhisper tiny(GENERATE(from_range(whisper_variants())));
    Compute compute(Precision::f32, 2, *GENERATE(from_range(supported_kernels())));
    CAPTURE(tiny.folder, compute.kernels().name);
    const auto recogniser = tiny.load(compute);
    const auto clip = tiny.clip(*recogniser);
    CHECK(clip->detect_language(context).front().language ==
          tiny.expected.at("language").get<std::string>());
    REQUIRE_FALSE(tiny.expected.at("runs").empty());
    for (const auto& run : tiny.expected.at("runs")) {
        DecodeRequest request;
        request.language = run.at("language");
        request.task = run.at("task") == "translate" ? Task::translate : Task::transcribe;
        CHECK(clip->decode(request, context).tokens == run.at("tokens").get<Tokens>());
    }
}

TEST_CASE("text and tokens turn into each other as in the reference", "[whisper]") {
    const TinyWhisper tiny(GENERATE(from_range(whisper_variants())));
    REQUIRE_FALSE(tiny.expected.at("texts").empty());
    for (const auto& sample : tiny.expected.at("texts")) {
        Tokens tokens = sample.at("tokens");
        CHECK(BytePairEncoder(tiny.vocabulary.table(), BytePairEncoder::gpt2_pattern)
                  .encode(sample.at("text").get<std::string>()) == tokens);
        tokens.push_back(tiny.vocabulary.control().end);
        CHECK(tiny.vocabulary.table().bytes(tokens) == sample.at("text").get<std::string>());
    }
}

TEST_CASE("a prefix is kept, and a draft changes nothing but the number of passes", "[whisper]") {
    Context context;
    TinyWhisper tiny("whisper-80");
    Compute compute(Precision::int8, 2, preferred_kernels());
    const auto recogniser = tiny.load(compute);
    const auto clip = tiny.clip(*recogniser);
    const Tokens plain = clip->decode(english(), context).tokens;
    REQUIRE(plain.size() > 4);

    for (std::size_t wrong = 0; wrong < plain.size(); ++wrong) {
        Tokens draft = plain;
        draft[wrong] ^= 1U;
        CHECK(clip->decode(english({}, draft), context).tokens == plain);
    }
    CHECK(clip->decode(english({}, Tokens(100, 5)), context).tokens == plain);

    const auto batch = recogniser->open_batch();
    batch->add(*clip, english({}, plain), context);
    CHECK(batch->step(context).size() == 1);

    const Tokens prefix{plain[0], plain[1] ^ 1U};
    Tokens forced = clip->decode(english(prefix), context).tokens;
    forced.resize(2);
    CHECK(forced == prefix);
}

TEST_CASE("a beam search equals a slow one that keeps no keys and values", "[whisper]") {
    Context context;
    TinyWhisper tiny("whisper-80");
    Compute compute(Precision::int8, 2, preferred_kernels());
    const whisper::Network network(Checkpoint(require_weights(*tiny.files)), tiny.config, compute,
                                   Cancellation::never());
    const KeyValueCache source =
        network.project(network.encode(network.features(tiny.audio, context), context));
    DecodeRequest request = english();
    request.detail = Detail::text;
    request.beams = 4;
    request.most_tokens = 20;

    const Tokens prompt = tiny.vocabulary.prompt(request);
    std::multimap<float, Tokens, std::greater<>> beams{{0, prompt}};
    decltype(beams) ended;
    for (int step = 0; step < 20 && ended.size() < request.beams; ++step) {
        for (const auto& [score, tokens] : std::exchange(beams, {})) {
            KeyValueCache past = network.make_past();
            const DecoderInput input{tokens, 0, 1, &past, {&source, tiny.config.encoder.positions}};
            const Candidates next(network.decoder().decode({&input, 1}, context).row(0), {},
                                  tiny.vocabulary.rules(true), compute.kernels());
            for (const auto& [logarithm, token] : next.best(request.beams + 1))
                beams.emplace(score + logarithm, tokens)->second.push_back(token);
        }
        for (auto [score, tokens] : std::exchange(beams, {})) {
            if (beams.size() == request.beams) break;
            if (tokens.back() != tiny.vocabulary.control().end) {
                beams.emplace(score, tokens);
            } else if (ended.size() < request.beams) {
                tokens.pop_back();
                ended.emplace(score / static_cast<float>(std::max(step, 1)), tokens);
            }
        }
    }
    const auto recogniser = tiny.load(compute);
    Tokens found = tiny.clip(*recogniser)->decode(request, context).tokens;
    found.insert(found.begin(), prompt.begin(), prompt.end());
    REQUIRE_FALSE(ended.empty());
    CHECK(found == ended.begin()->second);
}

TEST_CASE("sampling follows its seed", "[whisper]") {
    Context context;
    TinyWhisper tiny("whisper-80");
    Compute compute(Precision::int8, 2, preferred_kernels());
    const auto recogniser = tiny.load(compute);
    const auto clip = tiny.clip(*recogniser);
    const auto sampled = [&](int boldness, std::uint64_t seed) {
        DecodeRequest request = english();
        request.variation = {boldness, seed};
        return clip->decode(request, context).tokens;
    };
    CHECK(sampled(3, 1) == sampled(3, 1));
    CHECK(sampled(3, 1) != sampled(3, 2));
    CHECK(sampled(0, 1) == sampled(0, 2));
}

TEST_CASE("in int8, a clip's tokens do not depend on its batch", "[whisper]") {
    Context context;
    TinyWhisper tiny("whisper-128");
    Compute compute(Precision::int8, GENERATE(1U, 3U), preferred_kernels());
    const auto recogniser = tiny.load(compute);
    const auto batch = recogniser->open_batch();
    std::vector<std::unique_ptr<ClipStream>> clips;
    std::map<const ClipStream*, Tokens> together;
    while (clips.size() < 10 || together.size() < clips.size()) {
        if (clips.size() < 10 &&
            clips.size() - together.size() < batch->capacity()) {  // Joins in mid-flight.
            clips.push_back(tiny.clip(*recogniser, 2000 * clips.size()));
            batch->add(*clips.back(), english(), context);
        }
        for (auto& [clip, recognition] : batch->step(context)) together[clip] = recognition.tokens;
    }
    for (const auto& clip : clips) {
        CHECK(clip->decode(english(), context).tokens == together.at(clip.get()));
    }
}

TEST_CASE("a clip can grow after decoding, up to the window, and can be cancelled", "[whisper]") {
    Context context;
    TinyWhisper tiny("whisper-80");
    Compute compute(Precision::f32, 1);
    const auto recogniser = tiny.load(compute);
    const auto clip = recogniser->open_clip();
    clip->append(std::span(tiny.audio).first(4000));
    clip->decode(english(), context);
    clip->append(std::span(tiny.audio).subspan(4000));

    Cancellation cancellation;
    cancellation.request();
    Context cancelled(cancellation, Observer::nobody());
    CHECK_THROWS_AS(clip->decode(english(), cancelled), Cancelled);
    CHECK(clip->decode(english(), context).tokens ==
          tiny.expected.at("runs").at(0).at("tokens").get<Tokens>());
    CHECK_THROWS_AS(clip->append(tiny.audio), std::length_error);
}

TEST_CASE("timestamps divide tokens into phrases", "[whisper]") {
    const TinyWhisper tiny("whisper-80");
    const Tokens words = tiny.expected.at("texts").at(0).at("tokens");
    const auto at = [&](Token ms) { return tiny.vocabulary.control().first_timestamp + ms / 20; };
    const auto read = [&](const Tokens& tokens, bool ended) {
        return whisper::read_phrases(tokens, ended, milliseconds(1500), tiny.vocabulary);
    };

    const auto whole = read({at(100), words[0], at(400), at(600), words[2], at(1900)}, true);
    REQUIRE(whole.phrases.size() == 2);
    CHECK(whole.phrases[0].text == tiny.vocabulary.table().bytes({words.data(), 1}));
    CHECK(whole.phrases[0].time == Interval{milliseconds(100), milliseconds(400)});
    CHECK(whole.phrases[1].time == Interval{milliseconds(600), milliseconds(1500)});
    CHECK_FALSE(whole.stopped_at);

    const Tokens unclosed{at(0), words[0], at(400), at(600), words[2]};
    CHECK(read(unclosed, true).phrases.size() == 2);
    CHECK(read(unclosed, false).phrases.size() == 1);
    CHECK(read(unclosed, false).stopped_at.value_or(0) == milliseconds(400));
    CHECK(read({at(0), words[0], at(400), at(600)}, true).stopped_at.value_or(0) ==
          milliseconds(400));
}

TEST_CASE("the start of a window, encoded against the rest as kept, is as in the whole",
          "[whisper]") {
    Context context;
    TinyWhisper tiny("whisper-80");
    Compute compute(GENERATE(Precision::f32, Precision::int8), 2, preferred_kernels());
    const whisper::Encoder encoder(Checkpoint(require_weights(*tiny.files)), tiny.config, compute,
                                   Cancellation::never());
    auto values = noise(2 * tiny.config.encoder.positions * tiny.config.mel_bins, 1);
    const MatrixView features(values, tiny.config.mel_bins);
    // The convolutions pad with zeros, so this leaves the short window no different.
    std::ranges::fill(features.row(6 * panel_width), 0.0F);

    KeyValueCache kept = encoder.make_memory();
    const Matrix whole = encoder.encode_and_keep(features, kept, context);
    std::ranges::fill(features.slice_rows(6 * panel_width, 6 * panel_width).flat(), 3.0F);
    encoder.encode(features, context);  // Leaves other keys in the memory that comes next.
    const TemporaryFolder folder;
    const auto bytes = kept.bytes();
    const auto path = folder.write("kept", {reinterpret_cast<char*>(bytes.data()), bytes.size()});
    const bool is_in_a_file = GENERATE(false, true);
    const FrozenCache frozen =
        is_in_a_file ? FrozenCache(File(path)) : FrozenCache(std::move(kept));
    const auto start =
        encoder.encode_start(features.slice_rows(0, 6 * panel_width), frozen, context);
    CHECK(relative_error(start.view().flat(), whole.view().slice_rows(0, 3 * panel_width).flat()) <
          1e-4);
}

TEST_CASE("words hold every token once, whole characters, and times in order", "[whisper]") {
    const TinyWhisper tiny("whisper-80");
    const auto read = [&](std::size_t text) {
        const Tokens tokens = tiny.expected.at("texts").at(text).at("tokens");
        const std::vector probabilities(tokens.size(), 0.5F);
        std::vector<Samples> times(tokens.size() + 1);
        std::iota(times.begin(), times.end(), 0);
        std::vector<std::string> texts;
        Tokens joined;
        for (const Word& word : read_words(tokens, 0, tokens.size(), {times, probabilities, 0},
                                           tiny.vocabulary.table())) {
            CHECK(word.time.start >= std::ssize(joined));
            joined.insert(joined.end(), word.tokens.begin(), word.tokens.end());
            CHECK(word.time.end <= std::ssize(joined));
            texts.push_back(word.text);
        }
        CHECK(joined == tokens);
        return texts;
    };
    CHECK(read(1) == std::vector<std::string>{" Grüße", " aus", " Köln,", " señor"});
    CHECK(read(2) == std::vector<std::string>{"今", "日は晴れ", "です。"});
}

}  // namespace earful::test

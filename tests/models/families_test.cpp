#include "models/speech/families.h"

#include <nlohmann/json.hpp>

#include <cstring>
#include <map>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "helpers/forced_logits.h"
#include "models/kernels/cpu.h"
#include "models/speech/qwen3_asr/forced_aligner.h"
#include "models/speech/qwen3_asr/network.h"
#include "models/tokenizers/byte_pair_encoder.h"
#include "support/text.h"

namespace earful::test {
namespace {

using nlohmann::json;
using Tokens = std::vector<Token>;

std::vector<std::string> variants() {
    return {"canary", "parakeet", "qwen3-asr", "qwen3-asr-original"};
}

/// The fixtures' clip again and again, softer each time.
std::vector<float> audio_of(std::size_t length) {
    static const std::vector<float> clip = read_audio(fixture("clip.wav"));
    std::vector<float> audio(length);
    for (std::size_t i = 0; i < length; ++i) {
        const std::size_t round = i / clip.size();
        audio[i] = clip[i % clip.size()] / static_cast<float>(1 + round);
    }
    return audio;
}

/// A tiny random checkpoint, and what `transformers` made with it. Both layouts share that.
struct Tiny {
    explicit Tiny(const std::string& name)
        : folder(fixture("models/" + name)),
          answers(fixture("models/" + name.substr(0, name.find("-original")))),
          expected(json::parse(read_file(answers / "expected.json", 1U << 20U))) {}

    std::unique_ptr<SpeechModelSource> source() {
        return find_recogniser(folder.string(), silent, Cancellation::never());
    }

    /// The fixture holds evenly spaced values of each tensor.
    float error_in(const json& clip, const std::string& name, std::span<const float> values) const {
        const Checkpoint stored({answers / "expected.safetensors"});
        const std::string key = clip.at("samples").dump() + "." + name;
        const auto wanted = stored.read(key, stored.shape(key, 1));
        REQUIRE(element_count(clip.at("shapes").at(name)) == values.size());
        std::vector<float> sampled(wanted.size());
        for (std::size_t i = 0; i < wanted.size(); ++i)
            sampled[i] = values[i * (values.size() - 1) / (wanted.size() - 1)];
        return relative_error(sampled, wanted);
    }

    Observer silent;
    std::filesystem::path folder;
    std::filesystem::path answers;
    json expected;
};

std::unique_ptr<ClipStream> clip_of(const SpeechModel& recogniser, std::span<const float> audio) {
    auto clip = recogniser.open_clip();
    clip->append(audio);
    return clip;
}

DecodeRequest brief_english() {
    DecodeRequest request;
    request.language = "en";
    request.most_tokens = 30;
    return request;
}

/// Random weights magnify rounding far more than trained ones do.
double tolerance(Precision precision) {
    return precision == Precision::f32 ? 2e-4 : 0.1;
}

}  // namespace

TEST_CASE("each family's features, states, cross K/V and logits match transformers", "[families]") {
    Context context;
    Tiny tiny(GENERATE(from_range(variants())));
    Compute compute(GENERATE(Precision::f32, Precision::int8), 2, preferred_kernels());
    const auto recogniser = tiny.source()->load(compute, Cancellation::never());
    REQUIRE(tiny.expected.at("clips").size() == 5);
    for (const json& clip : tiny.expected.at("clips")) {
        const auto audio = audio_of(clip.at("samples"));
        const auto tensors = clip_of(*recogniser, audio)->tensors(context).tensors;
        CHECK(tensors.size() + 1 == clip.at("shapes").size());
        CAPTURE(tiny.folder, compute.precision(), audio.size());
        for (const auto& [name, shape, values] : tensors) {
            CAPTURE(name);
            CHECK(shape == clip.at("shapes").at(name).get<Shape>());
            CHECK(tiny.error_in(clip, name, values) <
                  tolerance(name == "features" ? Precision::f32 : compute.precision()));
        }
        const auto logits =
            forced_logits(tiny.folder.string(), compute, audio, tiny.expected.at("forced"));
        CHECK(tiny.error_in(clip, "logits", logits) < tolerance(compute.precision()));
    }
}

TEST_CASE("each family's greedy tokens match transformers", "[families]") {
    Context context;
    Tiny tiny(GENERATE(from_range(variants())));
    Compute compute(Precision::f32, 2, preferred_kernels());
    const auto source = tiny.source();
    const auto recogniser = source->load(compute, Cancellation::never());
    for (const json& clip : tiny.expected.at("clips")) {
        const auto stream = clip_of(*recogniser, audio_of(clip.at("samples")));
        for (const json& run : clip.at("runs")) {
            CAPTURE(tiny.folder, clip.at("samples").dump(), run.dump());
            DecodeRequest request;
            // The reference cannot keep a model that takes no language to an alphabet.
            if (source->capabilities().takes_language) request.language = run.at("language");
            request.task = run.contains("translate") ? Task::translate : Task::transcribe;
            request.hints = source->encode_hints(run.value("hints", ""));
            request.most_tokens = run.at("most").get<std::size_t>();
            CHECK(stream->decode(request, context).tokens == run.at("tokens").get<Tokens>());
        }
    }
}

TEST_CASE("the end of a growing clip hears its kept frames as it would fresh ones", "[families]") {
    Context context;
    Tiny tiny("parakeet");
    Compute compute(Precision::f32, 2);
    const auto recogniser = tiny.source()->load(compute, Cancellation::never());
    // One more sample makes no new frame, so what is kept has heard all that there is.
    const auto audio =
        audio_of(static_cast<std::size_t>(milliseconds(GENERATE(900, 2005, 7005))) + 2);
    DecodeRequest request;
    const Recognition exact = clip_of(*recogniser, audio)->decode(request, context);
    REQUIRE(exact.tokens.size() > 3);

    request.circumstances.goes_on = true;
    const auto growing = clip_of(*recogniser, std::span(audio).first(audio.size() - 1));
    growing->decode(request, context);
    growing->append(std::span(audio).last(1));
    const Recognition grown = growing->decode(request, context);
    CHECK(grown.tokens == exact.tokens);
    CHECK(std::abs(grown.confidence - exact.confidence) < 1e-4);
}

TEST_CASE("a transducer's words start where their tokens do in transformers", "[families]") {
    Context context;
    Tiny tiny("parakeet");
    Compute compute(Precision::f32, 2);
    const auto recogniser = tiny.source()->load(compute, Cancellation::never());
    const json& clip = tiny.expected.at("clips").at(3);
    DecodeRequest request;
    request.detail = Detail::words;
    const auto words = clip_of(*recogniser, audio_of(clip.at("samples")))
                           ->decode(request, context)
                           .phrases.at(0)
                           .words;
    REQUIRE(words.size() > 10);
    auto frame = clip.at("frames").begin();
    for (const Word& word : words) {
        const auto next = frame + std::ssize(word.tokens);
        CHECK(std::count(frame, next, word.time.start / milliseconds(80)) > 0);
        frame = next;
    }
}

TEST_CASE("tokenizers agree with the reference on seeded multilingual text", "[families]") {
    Tiny tiny(GENERATE(from_range(variants())));
    const bool has_bytes = tiny.answers.filename() == "qwen3-asr";
    const TokenTable table(
        *locate_model(tiny.folder.string(), tiny.silent, Cancellation::never()),
        has_bytes ? TokenTable::Spelling::byte_level : TokenTable::Spelling::sentence_piece, 1000);
    const BytePairEncoder encoder(table, BytePairEncoder::qwen2_pattern);
    REQUIRE(tiny.expected.at("texts").size() == 40);
    for (const json& sample : tiny.expected.at("texts")) {
        const Tokens tokens = sample.at("tokens");
        CAPTURE(sample.dump());
        CHECK(trim(table.bytes(tokens)) == trim(sample.at("decoded").get<std::string>()));
        if (has_bytes) CHECK(encoder.encode(sample.at("text").get<std::string>()) == tokens);
    }
}

TEST_CASE("in int8, neither company, threads nor growing changes a clip's tokens", "[families]") {
    Context context;
    Tiny tiny(GENERATE("canary", "parakeet", "qwen3-asr"));
    CAPTURE(tiny.folder);
    Compute one(Precision::int8, 1, preferred_kernels());
    Compute three(Precision::int8, 3, preferred_kernels());
    const auto alone = tiny.source()->load(one, Cancellation::never());
    const auto shared = tiny.source()->load(three, Cancellation::never());
    auto audio = audio_of(milliseconds(19'000));
    audio[milliseconds(17'000)] = 50;  // A new peak, which moves the floor of what came before.

    const auto growing = shared->open_clip();
    const auto batch = shared->open_batch();
    std::vector<std::unique_ptr<ClipStream>> clips;
    std::map<const ClipStream*, Recognition> wanted;
    for (std::size_t heard = 0; const int length : {0, 10, 900, 8000, 9100, 16'500, 19'000}) {
        const auto part = std::span(audio).first(static_cast<std::size_t>(milliseconds(length)));
        const Recognition whole = clip_of(*alone, part)->decode(brief_english(), context);
        growing->append(part.subspan(std::exchange(heard, part.size())));
        const Recognition grown = growing->decode(brief_english(), context);
        CHECK((grown.tokens == whole.tokens && grown.confidence == whole.confidence));
        // A random model's tokens hardly depend on the audio, so the states are compared too.
        CHECK((growing->tensors(context).tensors.at(1).values ==
               clip_of(*alone, part)->tensors(context).tensors.at(1).values));
        if (!batch) continue;
        batch->add(*clips.emplace_back(clip_of(*shared, part)), brief_english(), context);
        wanted[clips.back().get()] = whole;
    }
    while (!wanted.empty()) {
        for (const auto& [clip, found] : batch->step(context))
            CHECK(found.tokens == wanted.extract(clip).mapped().tokens);
    }
}

TEST_CASE("beams find likelier text, and a prefix and a draft change nothing", "[families]") {
    Context context;
    Tiny tiny(GENERATE("canary", "qwen3-asr"));
    Compute compute(Precision::int8, 2, preferred_kernels());
    const auto recogniser = tiny.source()->load(compute, Cancellation::never());
    float gain = 0;
    for (const std::size_t length : {20'000U, 40'000U, 128'000U, 150'000U}) {
        const auto clip = clip_of(*recogniser, audio_of(length));
        DecodeRequest request = brief_english();
        const Recognition greedy = clip->decode(request, context);
        REQUIRE(greedy.tokens.size() > 3);

        request.beams = 4;
        const Recognition wide = clip->decode(request, context);
        gain += wide.confidence - greedy.confidence;

        request = brief_english();
        request.prefix.assign(greedy.tokens.begin(), greedy.tokens.begin() + 3);
        request.draft = wide.tokens;
        request.most_tokens = 27;
        CHECK(clip->decode(request, context).tokens == greedy.tokens);
    }
    CHECK(gain > 0);
}

TEST_CASE("a growing clip keeps the embeddings of its finished windows", "[families]") {
    Context context;
    const auto folder = fixture("models/qwen3-asr");
    const qwen3_asr::Config config{Settings(folder + "/config.json")};
    Compute compute(Precision::int8, 2);
    const qwen3_asr::Network network(Checkpoint({folder + "/model.safetensors"}), config,
                                     std::nullopt, compute, Cancellation::never());
    qwen3_asr::AudioEmbeddings embeddings;
    const auto kept = [&](int length) {
        return embeddings.update(network, audio_of(static_cast<std::size_t>(milliseconds(length))),
                                 context);
    };
    CHECK(kept(8500) == 0);
    CHECK(kept(17'000) == 104);
    CHECK(kept(17'500) == 208);
}

TEST_CASE("int8 keeps its accuracy beside outlier channels", "[families]") {
    // Trained decoders have a few channels that are a hundred times the rest.
    constexpr std::size_t width = 1024;
    auto weights = noise(width * width, 1, 0.03F);
    auto input = noise(8 * width, 2);
    for (const std::size_t channel : {35U, 277U}) {
        for (std::size_t r = 0; r < 8; ++r) input[r * width + channel] = 100;
        for (std::size_t r = 0; r < width; ++r) weights[r * width + channel] /= 100;
    }
    const auto product = [&](Precision precision) {
        Compute compute(precision, 1, preferred_kernels());
        std::vector<float> output(input.size());
        Linear(rows_source({weights, width}), compute).apply({input, width}, {output, width});
        return output;
    };
    // One scale for the whole row would give about 0.2.
    CHECK(relative_error(product(Precision::int8), product(Precision::f32)) < 0.14);
}

TEST_CASE("the aligner's times match transformers", "[families]") {
    Context context;
    Tiny tiny(GENERATE("qwen3-aligner", "qwen3-aligner-original"));
    Compute compute(Precision::f32, 2);
    std::vector<Word> words;
    const std::string text = tiny.expected.at("text");
    for (const std::string& word : split(text, ' ')) words.push_back({" " + word, {}, 1, {}});
    find_aligner(tiny.folder.string(), tiny.silent, Cancellation::never())
        ->load(compute, Cancellation::never())
        ->align(audio_of(tiny.expected.at("samples")), words, context);

    auto unit = tiny.expected.at("units").begin();
    for (const Word& word : words) {
        CAPTURE(word.text);
        const auto own = qwen3_asr::alignment_units(word.text);
        if (own.empty()) continue;
        CHECK(std::abs(to_seconds(word.time.start) - unit->at("start_time").get<double>()) < 0.002);
        for (const std::string& part : own) CHECK(part == (unit++)->at("text").get<std::string>());
        CHECK(std::abs(to_seconds(word.time.end) - unit[-1].at("end_time").get<double>()) < 0.002);
    }
    CHECK((unit == tiny.expected.at("units").end()));

    for (const json& pair : tiny.expected.at("mendings")) {
        std::vector<Samples> times = pair.at(0);
        qwen3_asr::mend_order(times);
        for (std::size_t i = 0; i < times.size(); ++i)
            CHECK(std::abs(times[i] - pair.at(1).at(i).get<Samples>()) <= 1);
    }
}

}  // namespace earful::test

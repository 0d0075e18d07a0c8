#include "pipeline/segments/options.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr const char* makers_preset = "firered";
constexpr std::size_t makers_chunk_frames = 30'000;
constexpr float event_threshold = 0.5F;
constexpr std::size_t stream_block_frames = 10;
/// With less of the future than this, the causal model is the more accurate.
constexpr Samples least_useful_lookahead = milliseconds(200);

struct Preset {
    const char* name;
    SegmentLimits limits;
};

// Threshold, least certainty, shortest speech and silence, padding before and after, longest.
constexpr std::array<Preset, 3> presets{{
    {"asr", {0.2F, 0.2F, 10, 50, 20, 30, 3000}},
    {"tight", {0.4F, 0.5F, 10, 25, 1, 4}},
    {"meeting", {0.2F, 0.4F, 20, 100, 10, 10}},
}};

std::int64_t frames_or(std::optional<Samples> length, std::int64_t otherwise) {
    return length ? (*length + detector_hop - 1) / detector_hop : otherwise;
}

SegmentRules makers_rules(const SegmentOptions& options, Label label, const DetectorModel& model) {
    SegmentRules rules = model.trained_for_streaming() ? streaming_rules : offline_rules;
    rules.threshold =
        options.threshold.value_or(label == Label::speech ? rules.threshold : event_threshold);
    rules.shortest_speech =
        std::max<std::int64_t>(1, frames_or(options.shortest_speech, rules.shortest_speech));
    rules.shortest_silence =
        std::max<std::int64_t>(1, frames_or(options.shortest_silence, rules.shortest_silence));
    rules.truncates_times = true;
    return rules;
}

}  // namespace

SegmentLimits limits_of(const SegmentOptions& options, Label label) {
    const auto* preset = std::ranges::find(presets, options.preset, &Preset::name);
    if (preset == presets.end()) {
        fail<UsageError>({Remedy::set(Option::preset, "one of " + join(preset_names(), ", "))},
                         "\"{}\" is not a preset", options.preset);
    }
    SegmentLimits limits = preset->limits;
    if (label != Label::speech) {
        limits.threshold = event_threshold;
        limits.longest.reset();  // The presets' limit is for a recogniser.
    }
    limits.threshold = options.threshold.value_or(limits.threshold);
    limits.least_certainty = options.least_certainty.value_or(limits.least_certainty);
    limits.shortest_speech =
        std::max<std::int64_t>(1, frames_or(options.shortest_speech, limits.shortest_speech));
    limits.shortest_silence =
        std::max<std::int64_t>(1, frames_or(options.shortest_silence, limits.shortest_silence));
    limits.pad_before = frames_or(options.pad_before, limits.pad_before);
    limits.pad_after = frames_or(options.pad_after, limits.pad_after);
    if (options.longest) limits.longest = *options.longest / detector_hop;
    if (options.longest == 0) limits.longest.reset();
    return limits;
}

std::vector<std::string> preset_names() {
    std::vector<std::string> names;
    names.reserve(presets.size() + 1);
    for (const Preset& preset : presets) names.emplace_back(preset.name);
    names.emplace_back(makers_preset);
    return names;
}

void check(const SegmentOptions& options) {
    if (options.preset != makers_preset) {
        return check(limits_of(options, Label::speech));
    }
    for (const auto& [is_given, option] :
         {std::pair{options.least_certainty.has_value(), Option::voice_check},
          {options.pad_before.has_value(), Option::pad_before},
          {options.pad_after.has_value(), Option::pad_after},
          {options.longest.has_value(), Option::longest_segment}}) {
        if (is_given)
            fail<UsageError>({Remedy::unset(option)},
                             "the preset firered keeps to its makers' rules");
    }
}

std::string identity_of(const SegmentOptions& options) {
    std::string text =
        fmt::format("{} {} {} {} {}", options.preset, options.threshold.value_or(-1),
                    options.least_certainty.value_or(-1), options.events, options.levelled);
    for (const auto& length :
         {options.shortest_speech, options.shortest_silence, options.pad_before, options.pad_after,
          options.longest, options.lookahead}) {
        text += fmt::format(" {}", length.value_or(-1));
    }
    return text;
}

NamedDetector load_detector_for(const SegmentOptions& options, Compute& compute, Observer& observer,
                                const Cancellation& cancellation) {
    std::string gate = options.gate;
    if (gate.empty() && options.events) gate = default_for(Duty::event_gate);
    if (gate.empty()) {
        const bool is_causal = options.lookahead && *options.lookahead < least_useful_lookahead;
        gate = is_causal ? default_for(Duty::live_gate) : default_for(Duty::gate);
    }
    const bool needs_the_model =
        options.events || options.preset == makers_preset || options.least_certainty > 0;
    NamedDetector detector = load_detector(
        gate, compute, observer, cancellation, needs_the_model ? Fallback::none : Fallback::builtin,
        options.preset == makers_preset ? Quantise::never : Quantise::allowed);
    if (options.events && detector.model->classes() < all_labels.size())
        fail<UsageError>({Remedy::unset(Option::gate), Remedy::unset(Option::events)},
                         "{} finds only speech, and no other events", gate);
    if (options.least_certainty > 0 && !detector.model->has_voice_check()) {
        fail<UsageError>({Remedy::unset(Option::voice_check)},
                         "the voice check needs the gate {}, but the options call for {}",
                         default_for(Duty::gate), detector.name);
    }
    return detector;
}

DetectorOptions detector_options(const SegmentOptions& options, const DetectorModel& model,
                                 bool is_stream) {
    DetectorOptions wanted{.levelled = options.levelled};
    if (options.events) wanted.classes = all_labels.size();
    if (options.lookahead)
        wanted.lookahead = static_cast<std::size_t>(*options.lookahead / detector_hop);
    if (is_stream)
        wanted.block_frames = std::clamp<std::size_t>(
            wanted.lookahead.value_or(stream_block_frames), 1, stream_block_frames);
    if (options.preset == makers_preset) {
        wanted.restart_frames = makers_chunk_frames;
    } else {
        wanted.corrects_edges = model.has_voice_check();
        wanted.checks_voices =
            model.has_voice_check() && limits_of(options, Label::speech).least_certainty > 0;
    }
    return wanted;
}

float threshold_for(const SegmentOptions& options, Label label, const DetectorModel& model) {
    return options.preset == makers_preset ? makers_rules(options, label, model).threshold
                                           : limits_of(options, label).threshold;
}

std::unique_ptr<Segmenter> make_segmenter(const SegmentOptions& options, Label label,
                                          const DetectorModel& model) {
    if (options.preset == makers_preset) {
        const SegmentRules rules = makers_rules(options, label, model);
        return model.trained_for_streaming() ? make_streaming_segmenter(rules)
                                             : make_offline_segmenter(rules);
    }
    SegmentLimits limits = limits_of(options, label);
    if (!model.has_voice_check()) limits.least_certainty = 0;
    return make_segmenter(limits);
}

}  // namespace earful

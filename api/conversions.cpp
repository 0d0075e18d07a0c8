#include "conversions.h"

#include "pipeline/transcript/correction.h"
#include "pipeline/transcript/edited_names.h"
#include "pipeline/transcript/wording.h"
#include "support/text.h"

namespace earful::api {
namespace {

constexpr unsigned most_threads = 256;

template <class Timed>
Interval time_of(const Timed& timed) {
    const Interval time{to_samples(timed.start, "a start"), to_samples(timed.end, "an end")};
    if (time.length() < 0) fail("what starts at {} s ends before that; correct it", timed.start);
    return time;
}

}  // namespace

Samples to_samples(double seconds, const char* what, double most) {
    if (std::isnan(seconds) || seconds < 0 || seconds > most)
        fail<UsageError>("{} of {} s is out of range; give from 0 to {}", what, seconds, most);
    return milliseconds(std::llround(seconds * 1000));
}

std::shared_ptr<Engine> shared_engine(unsigned threads, const std::string& precision) {
    if (threads > most_threads)
        fail<UsageError>("{} threads are too many; give up to {}", threads, most_threads);
    if (!precision.empty() && precision != "int8" && precision != "f32")
        fail<UsageError>("there is no precision \"{}\"; give int8 or f32", precision);
    return Engine::shared(threads, precision == "f32" ? Precision::f32 : Precision::int8);
}

SpeakerOptions speaker_options(unsigned fewest, unsigned most, const std::string& voices) {
    SpeakerOptions options{std::max(fewest, 1U), most == 0 ? most_speakers : most, voices};
    if (std::max(fewest, most) > most_speakers)
        fail<UsageError>("{} speakers are too many; give up to {}", std::max(fewest, most),
                         most_speakers);
    if (options.most < options.fewest)
        fail<UsageError>("{} to {} speakers is no range; give the smaller first", fewest, most);
    return options;
}

std::vector<v1::Word> to_public(const std::vector<Word>& words) {
    std::vector<v1::Word> result;
    result.reserve(words.size());
    for (const Word& word : words) {
        result.push_back(
            {word.text, to_seconds(word.time.start), to_seconds(word.time.end), word.probability});
    }
    return result;
}

v1::Transcript to_public(const Transcript& transcript) {
    v1::Transcript result{transcript.source,
                          to_seconds(transcript.duration),
                          transcript.model,
                          std::string(name_of(transcript.precision)),
                          transcript.gate,
                          transcript.task == Task::translate ? "translate" : "transcribe",
                          transcript.timed_words ? "word" : "segment",
                          transcript.language,
                          {},
                          {},
                          static_cast<unsigned>(transcript.track)};
    if (transcript.track > 0) result.channels = transcript.has_split_channels ? "split" : "mix";
    for (const auto& [time, text, language, words, speaker, model, paragraph] :
         transcript.segments) {
        result.segments.push_back({text, to_seconds(time.start), to_seconds(time.end), language,
                                   speaker, to_public(words), model, paragraph});
    }
    for (const auto& [time, reason, speaker] : transcript.gaps)
        result.gaps.push_back({to_seconds(time.start), to_seconds(time.end), reason, speaker});
    return result;
}

Transcript from_public(const v1::Transcript& transcript) {
    Transcript result{transcript.source,
                      to_samples(transcript.duration, "a duration"),
                      transcript.model,
                      transcript.precision == "f32" ? Precision::f32 : Precision::int8,
                      transcript.vad,
                      transcript.task == "translate" ? Task::translate : Task::transcribe,
                      transcript.timing == "word",
                      transcript.language,
                      {},
                      {},
                      transcript.track,
                      transcript.channels == "split"};
    for (const v1::Gap& gap : transcript.gaps)
        result.gaps.push_back({time_of(gap), gap.reason, gap.speaker});
    std::string spoken;
    for (const v1::Segment& segment : transcript.segments) {
        result.segments.push_back({time_of(segment),
                                   segment.text,
                                   segment.language,
                                   {},
                                   segment.speaker,
                                   segment.model,
                                   segment.starts_paragraph});
        for (const v1::Word& word : segment.words)
            result.segments.back().words.push_back(
                {word.text, time_of(word), word.probability, {}});
        spoken += text_of(result.segments.back().words);
    }
    follow_edits(result);
    find_names_edited(valid_utf8(spoken), "", result);
    result.put_in_order();
    return result;
}

}  // namespace earful::api

#include "pipeline/live/stream.h"

#include <algorithm>

namespace earful {
namespace {

constexpr std::size_t remembered_tokens = 512;
/// With more lag than this, a draft would only show words that are long past.
constexpr Samples lag_without_drafts = milliseconds(3000);
/// Dictation gives up when nobody has spoken for this long.
constexpr Samples dictation_patience = milliseconds(15'000);
/// Outlasts every gate's lookahead and the pause that closes an utterance.
constexpr Samples settling_silence = milliseconds(5000);

}  // namespace

LiveStream::LiveStream(const LiveStreamOptions& options, const DetectorModel& detector,
                       const Capabilities& capabilities)
    : policy_(capabilities),
      language_(options.language),
      detects_language_(language_.empty() && capabilities.takes_language),
      script_(options.script),
      terms_(options.terms),
      final_pause_(options.final_pause),
      longest_prefix_(capabilities.longest_prefix),
      check_(options.check) {
    const bool several = options.sources.size() > 1;
    if (several) leaks_.emplace();
    for (const DeviceKind kind : options.sources) {
        const LeakDetector* leaks = leaks_ && kind == DeviceKind::microphone ? &*leaks_ : nullptr;
        channels_.push_back(
            {kind,
             Listener(detector, leaks, policy_, serials_),
             EventWriter(std::string(several ? name_of(kind) : ""), policy_.has_word_times, events_,
                         numbers_, check_, options.restyler),
             {},
             {}});
    }
}

void LiveStream::hear(std::size_t source, std::span<const float> samples) {
    channels_[source].writer.end_hole();
    listen(source, samples);
}

void LiveStream::miss(std::size_t source, const Hole& hole) {
    const Samples start = position(source);
    channels_[source].writer.extend_hole({start, start + hole.length}, hole.reason);
    const auto hear_silence = [&](Samples length) {
        as_silence({length, ""}, [&](std::span<const float> silence) { listen(source, silence); });
    };
    const Samples opening = std::min(hole.length, settling_silence);
    hear_silence(opening);
    // Gating a night's sleep would take many minutes.
    const std::int64_t frames = (hole.length - opening) / detector_hop;
    skip_silence(channels_[source], frames);
    hear_silence(hole.length - opening - frames * detector_hop);
}

void LiveStream::skip_silence(Channel& channel, std::int64_t frames) {
    if (input_ended_ || dictation_over_) return;
    if (leaks_ && channel.kind == DeviceKind::microphone) {
        leaks_->skip_microphone(frames);
    } else if (leaks_) {
        leaks_->skip_system(frames);
    }
    channel.listener.skip_silence(frames);
}

void LiveStream::flush(std::size_t source) {
    if (input_ended_ || dictation_over_) return;
    channels_[source].listener.flush();
    publish();
}

void LiveStream::listen(std::size_t source, std::span<const float> samples) {
    if (input_ended_ || dictation_over_) return;
    if (leaks_ && channels_[source].kind == DeviceKind::microphone) {
        leaks_->hear_microphone(samples);
    } else if (leaks_) {
        leaks_->hear_system(samples);
    }
    channels_[source].listener.hear(samples);
    for (Channel& channel : channels_) channel.listener.judge();
    if (backlog() > LivePolicy::largest_backlog)
        shed_backlog(LivePolicy::largest_backlog / 2, gap_reason::overload);
    publish();
}

void LiveStream::finish() {
    if (std::exchange(input_ended_, true)) return;
    for (Channel& channel : channels_) {
        channel.listener.flush();
        channel.writer.end_hole();
    }
    publish();
}

void LiveStream::abandon() {
    if (dictation_over_) return;
    finish();
    shed_backlog(0, gap_reason::stopped);
}

bool LiveStream::may_decode(const Utterance& utterance) const {
    return utterance.wants_pass() && (!ends_at_ || utterance.speech().start < *ends_at_);
}

std::optional<Pass> LiveStream::plan() {
    if (backlog() > LivePolicy::hopeless_backlog && planned_backlog_ &&
        backlog() > *planned_backlog_) {
        shed_backlog(LivePolicy::hopeless_backlog / 2, gap_reason::overload);
    }
    std::vector<std::pair<Channel*, Utterance*>> waiting;
    for (Channel& channel : channels_) {
        auto& utterances = channel.listener.utterances();
        for (Utterance& utterance : utterances) {
            if (may_decode(utterance) &&
                (utterance.closed() || &utterance == &utterances.front())) {
                waiting.emplace_back(&channel, &utterance);
            }
        }
    }
    if (waiting.empty()) return std::nullopt;

    // Utterances that have ended go together, oldest first. A draft goes alone, and only when its
    // audio is the oldest or nothing else waits.
    std::ranges::sort(waiting, {}, [](const auto& one) { return one.second->undecoded().start; });
    const bool any_closed =
        std::ranges::any_of(waiting, [](const auto& entry) { return entry.second->closed(); });
    const Utterance& oldest = *waiting.front().second;
    const bool starved = oldest.undecoded().length() > policy_.careful.roomy_clip;
    Pass pass;
    if (!oldest.closed() && (!any_closed || starved)) {
        add_job(pass, *waiting.front().first, *waiting.front().second);
    } else {
        Samples length = 0;
        for (const auto& [channel, utterance] : waiting) {
            if (!utterance->closed() || length >= policy_.longest_clip) continue;
            add_job(pass, *channel, *utterance);
            length += pass.jobs.back().time.length();
        }
    }
    planned_backlog_ = backlog();
    return pass;
}

void LiveStream::add_job(Pass& pass, Channel& channel, Utterance& utterance) const {
    const bool is_next = &utterance == &channel.listener.utterances().front();
    ClipJob job =
        utterance.plan(is_next ? channel.earlier : std::span<const Token>(), longest_prefix_);
    job.request.terms = terms_;
    job.detects_language = detects_language_;
    if (job.detects_language) {
        job.evidence = channel.languages;
    } else {
        job.request.language = language_;
    }
    Circumstances& known = job.request.circumstances;
    const Word* latest = known.committed.empty() ? nullptr : &known.committed.back();
    known.usual_language =
        latest != nullptr && latest->author ? latest->author->language : channel.languages.usual();
    pass.jobs.push_back(std::move(job));
}

void LiveStream::apply(Pass pass) {
    for (ClipJob& job : pass.jobs) {
        for (Channel& channel : channels_) {
            auto& utterances = channel.listener.utterances();
            const auto owner = std::ranges::find(utterances, job.serial, &Utterance::serial);
            if (owner == utterances.end()) continue;
            const Samples fresh = job.is_noise ? 0 : job.time.end - owner->undecoded().start;
            channel.languages.add(job.language_scores, std::max<Samples>(0, fresh));
            write_in(script_, job.words, job.request.language);
            owner->absorb(std::move(job));
            break;
        }
    }
    publish();
}

void LiveStream::publish() {
    // The system's words come first, since the microphone's are checked against them.
    for (const DeviceKind kind : {DeviceKind::system, DeviceKind::microphone}) {
        for (Channel& channel : channels_) {
            if (channel.kind == kind) publish(channel);
        }
    }
    if (final_pause_) watch_for_final_pause();
}

void LiveStream::publish(Channel& channel) {
    for (auto& utterances = channel.listener.utterances(); !utterances.empty();
         utterances.pop_front()) {
        Utterance& utterance = utterances.front();
        auto settled = utterance.settle();
        if (!settled) return;
        for (const Word& word : settled->words) {
            channel.earlier.insert(channel.earlier.end(), word.tokens.begin(), word.tokens.end());
            if (word.author)
                channel.languages.add({{word.author->language, 1}}, word.time.length());
        }
        if (channel.earlier.size() > 2 * remembered_tokens) {
            channel.earlier.erase(channel.earlier.begin(),
                                  channel.earlier.end() - remembered_tokens);
        }
        channel.writer.commit(without_leaks(channel, std::move(settled->words)),
                              utterance.language());
        if (settled->unrecognised)
            channel.writer.gap(*settled->unrecognised, utterance.wordless_reason());
        if (!utterance.finished()) {
            return channel.writer.draft(lag() > lag_without_drafts
                                            ? std::vector<Word>()
                                            : without_leaks(channel, utterance.draft()),
                                        utterance.language());
        }
        channel.writer.end(utterance.speech());
    }
}

std::vector<Word> LiveStream::without_leaks(const Channel& channel, std::vector<Word> words) const {
    if (!leaks_ || channel.kind != DeviceKind::microphone) return words;
    const EventWriter& system = channels_[&channel == &channels_[0] ? 1 : 0].writer;
    std::vector<Word> own;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const bool repeated = (i > 0 && system.has_said(words[i - 1], words[i])) ||
                              (i + 1 < words.size() && system.has_said(words[i], words[i + 1]));
        if (!repeated && !leaks_->holds_only_leak(words[i].time)) own.push_back(words[i]);
    }
    return own;
}

void LiveStream::watch_for_final_pause() {
    Samples last_speech = 0;
    Samples now = channels_.front().listener.judged_until();
    bool speaking = false;
    bool has_text = false;
    for (const Channel& channel : channels_) {
        last_speech = std::max(last_speech, channel.listener.last_speech());
        now = std::min(now, channel.listener.judged_until());
        speaking = speaking || channel.listener.in_speech();
        has_text = has_text || channel.writer.has_committed();
    }
    if (!ends_at_ && !speaking && now - last_speech >= *final_pause_) ends_at_ = now;
    if (!ends_at_) return;
    for (const Channel& channel : channels_) {
        const auto& utterances = channel.listener.utterances();
        if (!utterances.empty() && utterances.front().speech().start < *ends_at_) return;
    }
    dictation_over_ = dictation_over_ || has_text || now - last_speech >= dictation_patience;
    if (!dictation_over_) ends_at_.reset();
}

void LiveStream::shed_backlog(Samples kept, const std::string& reason) {
    for (Samples excess = backlog() - kept; excess > 0; excess = backlog() - kept) {
        Channel* oldest = nullptr;
        const auto start_of = [](const Channel& channel) {
            return channel.listener.utterances().front().undecoded().start;
        };
        for (Channel& channel : channels_) {
            if (channel.listener.backlog() > 0 &&
                (oldest == nullptr || start_of(channel) < start_of(*oldest))) {
                oldest = &channel;
            }
        }
        if (oldest == nullptr) return;
        Utterance& utterance = oldest->listener.utterances().front();
        const Interval undecoded = utterance.undecoded();
        const Samples until =
            utterance.closed() && undecoded.length() < excess + policy_.careful.roomy_clip
                ? undecoded.end
                : std::min(undecoded.end, undecoded.start + excess);
        oldest->writer.gap(utterance.skip_to(until), reason);
        publish(*oldest);
    }
}

bool LiveStream::done() const {
    return dictation_over_ ||
           (input_ended_ && std::ranges::all_of(channels_, [](const Channel& channel) {
                return channel.listener.utterances().empty();
            }));
}

Samples LiveStream::backlog() const {
    Samples total = 0;
    for (const Channel& channel : channels_) total += channel.listener.backlog();
    return total;
}

Samples LiveStream::lag() const {
    Samples greatest = 0;
    for (const Channel& channel : channels_) {
        const auto& utterances = channel.listener.utterances();
        const auto behind = std::ranges::find_if(
            utterances, [](const Utterance& one) { return one.undecoded().length() > 0; });
        if (behind == utterances.end()) continue;
        greatest = std::max(greatest, channel.listener.judged_until() - behind->undecoded().start);
    }
    return greatest;
}

}  // namespace earful

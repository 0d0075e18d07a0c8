#include "pipeline/live/session.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

#include "models/decoding/term_tree.h"
#include "models/voice/detectors.h"
#include "pipeline/live/pauses.h"
#include "pipeline/live/recorder.h"
#include "pipeline/live/speaker_relay.h"
#include "pipeline/live/stall_watch.h"
#include "pipeline/live/stream.h"
#include "pipeline/routing/lineup.h"
#include "pipeline/transcript/language.h"
#include "support/error.h"

namespace earful {
namespace {

constexpr auto tick = std::chrono::milliseconds(10);
/// The most audio that is gated with the lock held.
constexpr Samples largest_helping = milliseconds(500);
/// A recording is read no further ahead than this.
constexpr Samples recording_backlog = milliseconds(24'000);
constexpr float level_decay_per_second = 0.02F;

Samples time_since(std::chrono::steady_clock::time_point start) {
    return milliseconds((std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1));
}

/// The first pass costs more than the rest, so it is made before anyone waits for it.
ClipTask warm_up(const SpeechModel& model, const std::vector<std::string>& languages) {
    ClipTask::Opened opened{model.open_quick_clip(), {}};
    opened.clip->append(std::vector<float>(milliseconds(100)));
    opened.request.language =
        std::ranges::binary_search(languages, "en") ? "en" : languages.front();
    opened.request.most_tokens = 1;
    return {[opened](Context& /*context*/) { return opened; }};
}

}  // namespace

class LiveSession::State final : private Observer {
public:
    State(LiveOptions options, std::vector<std::unique_ptr<Producer>> producers, ModelCache& models,
          ClipQueue& queue)
        : options_(std::move(options)),
          list_(parse_term_lists(options_.hints)),
          models_(models),
          queue_(queue),
          gate_compute_(models.precision(), 1) {
        for (auto& producer : producers) {
            status_.sources.push_back({sources_.emplace_back(std::move(producer)).info().kind});
        }
        listener_ = std::jthread([this] { guarded(&State::listen); });
        recogniser_ = std::jthread([this] { guarded(&State::recognise); });
    }
    ~State() override { abandon(); }

    std::optional<std::vector<LiveEvent>> next(std::chrono::milliseconds patience) {
        std::unique_lock lock(mutex_);
        has_news_.wait_for(lock, patience, [&] { return !events_.empty() || is_over_; });
        if (!events_.empty() || !is_over_) return std::exchange(events_, {});
        if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
        return std::nullopt;
    }

    LiveStatus status() const {
        const std::scoped_lock lock(mutex_);
        return status_;
    }

    void set_paused(bool paused) {
        const std::scoped_lock lock(mutex_);
        Samples captured = 0;
        for (LiveSource& source : sources_)
            captured = std::max(captured, source.mailbox().position());
        pauses_.set_paused(paused, captured);
    }

    void stop() {
        const std::scoped_lock lock(mutex_);
        status_.stopping = true;
    }

    void abandon() {
        const std::scoped_lock lock(mutex_);
        quit();
    }

private:
    void guarded(void (State::*work)()) {
        std::exception_ptr failure;
        try {
            (this->*work)();
        } catch (const Cancelled&) {
            failure = nullptr;
        } catch (...) {
            failure = std::current_exception();
        }
        std::unique_lock lock(mutex_);
        if (!failure_) failure_ = failure;
        quit();
        if (--running_ > 0) return;
        conclude(lock);
        is_over_ = true;
        has_news_.notify_all();
    }

    // The recogniser's thread.

    void recognise() {
        const Needs needs{Use::live, parse_languages(options_.language)};
        if (needs.languages.size() > 1)
            fail<UsageError>({Remedy::set(Option::language, "one of them, or auto")},
                             "live takes one language");
        const Context loading(quit_, *this);
        Lineup& lineup = lineup_.emplace(needs, options_.model, models_, loading);
        const Capabilities& can = lineup.capabilities();
        // A prompt may be read back, and a committed word cannot be taken back.
        if (!list_.terms.empty() && can.takes_language)
            fail<UsageError>(
                {Remedy::unset(options_.model.empty() ? Option::language : Option::model)},
                "{} takes no hints live, but only replacements", lineup.name());
        start_stream(lineup.name(), can, languages_for(can, needs.languages));
        ClipQueue::Client client(queue_, Use::live, lineup.load(loading), *this, quit_);
        client.add(Priority::live_draft, warm_up(client.model(), can.languages));
        client.wait_for_all();

        std::unique_lock lock(mutex_);
        status_.loading = false;
        while (!quit_.requested()) {
            auto pass = is_catching_up_ ? std::nullopt : stream_->plan();
            collect();
            if (!pass) {
                has_work_.wait(lock);
                continue;
            }
            lock.unlock();
            for (ClipTask& task : pass->tasks(client.model()))
                client.add(pass->priority(), std::move(task));
            client.wait_for_all();
            lock.lock();
            stream_->apply(*std::move(pass));
            collect();
        }
    }

    void start_stream(const std::string& name, const Capabilities& capabilities,
                      const std::vector<std::string>& languages) {
        LiveStreamOptions options{
            {},
            languages.empty() ? "" : languages.front(),
            options_.final_pause,

            script_asked_in(options_.language),
            list_.terms.empty() ? nullptr : std::make_shared<TermTree>(list_.terms),
            {options_.style, list_.replacements}};
        if (options_.checks_replacements)
            options.check = ReplacementCheck::for_live(options_.style, list_.replacements);
        detector_ = load_detector(options_.gate, gate_compute_, *this, quit_);
        ListeningEvent listening{
            {}, name, models_.precision(), detector_.name, capabilities.times_words};
        for (const LiveSource& source : sources_) {
            options.sources.push_back(source.info().kind);
            listening.sources.push_back(source.info());
        }
        auto plan = options_.speakers ? SpeakerPlan::make(*options_.speakers, models_.compute(),
                                                          Context(quit_, *this), list_.replacements)
                                      : nullptr;

        const std::scoped_lock lock(mutex_);
        if (plan) start_relay(std::move(plan));
        if (!options_.save_prefix.empty())
            status_.saved_prefix =
                recorder_
                    .emplace(options_.save_prefix, options.sources,
                             sources_.front().info().audience & options_.audience)
                    .prefix();
        stream_.emplace(options, *detector_.model, capabilities);
        emit(std::move(listening));
        if (recorder_ && options_.announces_saving)
            emit(Notice{fmt::format("saving to {}.*", recorder_->prefix()), false});
    }

    void start_relay(std::unique_ptr<const SpeakerPlan> plan) {
        std::vector<std::string> names;
        names.reserve(sources_.size());
        for (const LiveSource& source : sources_)
            names.emplace_back(sources_.size() > 1 ? name_of(source.info().kind) : "");
        relay_.emplace(std::move(plan), std::move(names), [this](LiveEvent event) {
            const std::scoped_lock lock(mutex_);
            publish(std::move(event));
        });
    }

    void warning(std::string_view message) override {
        const std::scoped_lock lock(mutex_);
        status_.downloaded.reset();  // One that fails ends in a warning.
        if (warned_.emplace(message).second) emit(Notice{std::string(message)});
    }

    void download_progress(std::string_view file, std::uint64_t received,
                           std::uint64_t total) override {
        if (total < smallest_announced_download) return;
        const std::scoped_lock lock(mutex_);
        if (!status_.downloaded && received < total)
            emit(Notice{describe_download(file, total), false});
        if (stream_) stream_->excuse_delay();
        status_.downloaded.reset();
        if (received < total)
            status_.downloaded = static_cast<double>(received) / static_cast<double>(total);
    }

    // The listener's thread.

    void listen() {
        for (bool quitting = false; !quitting;) {
            if (options_.stop->requested()) stop();
            if (options_.abandon->requested()) abandon();
            quitting = quit_.requested();  // One more round then takes the last of the audio.
            if (status().stopping) {
                for (LiveSource& source : sources_) source.stop();
            }
            std::unique_lock lock(mutex_);
            const bool more_waits = is_catching_up_ = stream_ && listen_once();
            if ((stream_ && stream_->done()) || (status_.stopping && status_.downloaded)) quit();
            lock.unlock();
            if (!more_waits && !quit_.requested()) std::this_thread::sleep_for(tick);
        }
    }

    /// Returns whether there is more to take at once.
    bool listen_once() {
        bool more_waits = false;
        bool all_ended = true;
        Samples waiting = 0;
        for (std::size_t i = 0; i < sources_.size(); ++i) {
            Mailbox& mailbox = sources_[i].mailbox();
            const Samples backlog = std::max(stream_->backlog(), relay_ ? relay_->backlog() : 0);
            if (!sources_[i].can_wait() || backlog < recording_backlog) {
                for (auto& item : mailbox.take(largest_helping)) {
                    std::visit([&](auto& content) { this->receive(i, std::move(content)); }, item);
                }
                more_waits = more_waits || mailbox.waiting() > 0;
            }
            if (!failure_) failure_ = mailbox.failure();
            all_ended = all_ended && mailbox.ended();
            waiting = std::max(waiting, mailbox.waiting());
            status_.sources[i].in_speech = stream_->in_speech(i);
            status_.position = std::max(status_.position, stream_->position(i));
        }
        if (all_ended) stream_->finish();
        // Two sources are devices, which report their own stalls as holes.
        if (sources_.size() == 1 && waiting == 0 &&
            stall_watch_.stalls(time_since(began_), taken_.front()))
            stream_->flush(0);
        status_.lag = stream_->lag() + waiting;
        collect();
        if (stream_->backlog() > 0) has_work_.notify_one();
        return more_waits;
    }

    /// Calls `keep(offset, length)` on the parts of a source's next `length` that are not paused.
    template <class Keep>
    void around_pauses(std::size_t source, Samples length, Keep keep) {
        const Samples start = std::exchange(taken_[source], taken_[source] + length);
        for (Samples done = 0; done < length;) {
            const Pauses::Run run = pauses_.first_run({start + done, start + length});
            if (run.fate == Pauses::Fate::kept) keep(done, run.length);
            if (run.fate == Pauses::Fate::silenced) miss(source, {run.length, ""});
            done += run.length;
        }
    }

    void receive(std::size_t source, const std::vector<float>& samples) {
        around_pauses(source, std::ssize(samples), [&](Samples offset, Samples length) {
            hear(source, {samples.begin() + offset, samples.begin() + offset + length});
        });
    }

    void receive(std::size_t source, const Hole& hole) {
        around_pauses(source, hole.length, [&](Samples /*offset*/, Samples length) {
            miss(source, {length, hole.reason});
        });
    }

    void hear(std::size_t source, std::span<const float> samples) {
        LiveStatus::Source& shown = status_.sources[source];
        shown.lost = false;
        shown.level *=
            std::pow(level_decay_per_second, static_cast<float>(samples.size()) / sample_rate);
        if (shown.level < 1e-6F) shown.level = 0;
        for (const float sample : samples) shown.level = std::max(shown.level, std::abs(sample));
        save([&](Recorder& recorder) { recorder.write(source, samples); });
        if (relay_) relay_->hear(source, samples);
        stream_->hear(source, samples);
    }

    void miss(std::size_t source, const Hole& hole) {
        status_.sources[source].lost = hole.reason == gap_reason::device_lost;
        status_.sources[source].level = 0;
        save([&](Recorder& recorder) { recorder.write_silence(source, hole.length); });
        if (relay_) relay_->miss(source, hole.length);
        stream_->miss(source, hole);
    }

    void receive(std::size_t /*source*/, Notice notice) { emit(std::move(notice)); }

    // With the lock held.

    void collect() {
        for (LiveEvent& event : stream_->take_events()) emit(std::move(event));
    }

    void emit(LiveEvent event) {
        relay_ ? relay_->add(std::move(event)) : publish(std::move(event));
    }

    void publish(LiveEvent event) {
        save([&](Recorder& recorder) { recorder.write(event); });
        // A reader that has fallen behind needs only the latest of a run of drafts.
        const auto* draft = std::get_if<DraftEvent>(&event);
        const auto* last = events_.empty() ? nullptr : std::get_if<DraftEvent>(&events_.back());
        if (draft != nullptr && last != nullptr && last->speaker == draft->speaker)
            events_.pop_back();
        events_.push_back(std::move(event));
        has_news_.notify_all();
    }

    /// A full disk ends the saving, and nothing else.
    template <class Write>
    void save(Write write) {
        try {
            if (recorder_) write(*recorder_);
        } catch (const Error& error) {
            recorder_.reset();
            events_.emplace_back(Notice{fmt::format("nothing more is saved: {}", error.what())});
            if (!failure_) failure_ = std::current_exception();
        }
    }

    void quit() {
        status_.stopping = true;
        quit_.request();
        has_work_.notify_all();
    }

    void conclude(std::unique_lock<std::mutex>& lock) {
        if (!stream_) return;
        stream_->abandon();
        collect();
        const ReplacementCheck check = stream_->check();
        lock.unlock();  // The relay needs it, and after that no other thread uses the recorder.
        check.warn("this session", *this);
        if (relay_) relay_->close();
        std::optional<Transcript> transcript;
        std::exception_ptr failure;
        try {
            if (recorder_) transcript = recorder_->transcript();
            if (relay_ && transcript) relay_->settle(*transcript);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        if (!failure_) failure_ = failure;
        if (transcript) save([&](Recorder& recorder) { recorder.finish(*transcript); });
    }

    const LiveOptions options_;
    const TermList list_;
    ModelCache& models_;
    ClipQueue& queue_;
    Compute gate_compute_;  ///< Has no threads, so the gate never takes the recogniser's.
    std::deque<LiveSource> sources_;
    NamedDetector detector_;
    std::optional<Lineup> lineup_;  ///< Outlives the stream, whose utterances keep its clips.
    Cancellation quit_;

    mutable std::mutex mutex_;  ///< Guards what follows, up to the threads.
    std::condition_variable has_work_;
    std::condition_variable has_news_;
    std::optional<LiveStream> stream_;
    bool is_catching_up_ = false;  ///< A pass that was planned now would miss audio that has come.
    Pauses pauses_;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
    StallWatch stall_watch_;
    std::array<Samples, 2> taken_{};  ///< From each source, pauses included.
    std::optional<Recorder> recorder_;
    std::vector<LiveEvent> events_;
    std::set<std::string> warned_;
    LiveStatus status_;
    std::exception_ptr failure_;
    int running_ = 2;
    bool is_over_ = false;
    std::optional<SpeakerRelay> relay_;

    std::jthread listener_;
    std::jthread recogniser_;
};

LiveSession::LiveSession(LiveOptions options, std::vector<std::unique_ptr<Producer>> producers,
                         ModelCache& models, ClipQueue& queue)
    : state_(std::make_unique<State>(std::move(options), std::move(producers), models, queue)) {}

LiveSession::~LiveSession() = default;

std::optional<std::vector<LiveEvent>> LiveSession::next(std::chrono::milliseconds patience) {
    return state_->next(patience);
}

LiveStatus LiveSession::status() const {
    return state_->status();
}

void LiveSession::set_paused(bool paused) {
    state_->set_paused(paused);
}

void LiveSession::stop() {
    state_->stop();
}

void LiveSession::abandon() {
    state_->abandon();
}

}  // namespace earful

#include "pipeline/files/file_job.h"

#include "pipeline/style/replacement_check.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr auto report_interval = std::chrono::milliseconds(100);
/// Without a window for this long, progress is noted by itself.
constexpr Samples longest_quiet = milliseconds(120'000);
/// Enough that the worker has a window to encode while the job's thread encodes another.
constexpr std::ptrdiff_t most_waiting = 4;

std::vector<WindowResult> results_kept_in(JobRecord* record, const std::string& source,
                                          Observer& observer) {
    if (record == nullptr) return {};
    std::vector<WindowResult> kept;
    for (const std::string& line : record->take_kept()) {
        if (auto result = window_result_in(line)) kept.push_back(std::move(*result));
    }
    if (!kept.empty())
        observer.notice(fmt::format("resuming {} near {}", source,
                                    clock_text(to_seconds(kept.back().time.end))));
    return kept;
}

ClipTask step_of(std::function<void()> step, bool is_heavy = false) {
    const auto open = [own = std::move(step)](Context& /*context*/) {
        own();
        return ClipTask::Opened();
    };
    return {open, {}, is_heavy};
}

}  // namespace

FileJob::FileJob(std::shared_ptr<FilePlan> plan, ClipQueue& queue,
                 std::unique_ptr<AudioReader> audio, Observer& observer, JobRecord* record,
                 TextSoFar* draft)
    : plan_(std::move(plan)),
      audio_(std::move(audio)),
      client_(queue, plan_->options_.overtakes ? Use::live : Use::files,
              plan_->lineup_.load(Context(audio_->cancellation(), observer)), *this,
              audio_->cancellation(), plan_->options_.batch_size),
      decoder_(client_, plan_->settings_, plan_->languages_,
               results_kept_in(record, audio_->source(), observer),
               [record, draft](const WindowResult& result) {
                   if (draft != nullptr) draft->add(result);
                   if (record != nullptr) record->keep(to_line(result));
               }),
      thread_([this] { run(); }) {}

bool FileJob::reaches(Phase phase, std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    return phase_changed_.wait_for(lock, patience, [&] { return phase_ >= phase; });
}

void FileJob::report(Observer& observer, const ProgressSink& progress) {
    std::unique_lock lock(mutex_);
    const auto news = std::exchange(news_, {});
    const bool is_downloading = is_downloading_;
    lock.unlock();
    for (const auto& tell : news) tell(observer);
    if (progress && !is_downloading) progress(decoder_.done());
}

std::string FileJob::new_text(TextSoFar& draft) {
    const bool is_last = reaches(Phase::done);
    return draft.take(decoder_.done(), is_last, plan_->settings_.task, plan_->restyler_);
}

Transcript FileJob::wait(Observer& observer, const ProgressSink& progress) {
    for (bool is_done = false; !is_done; report(observer, progress))
        is_done = reaches(Phase::done, report_interval);
    if (failure_) std::rethrow_exception(failure_);
    return std::move(transcript_);
}

void FileJob::warning(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    is_downloading_ = false;
    if (warned_.emplace(message).second)
        news_.emplace_back([text = std::string(message)](Observer& to) { to.warning(text); });
}

void FileJob::download_progress(std::string_view file, std::uint64_t received,
                                std::uint64_t total) {
    const std::scoped_lock lock(mutex_);
    is_downloading_ = received < total;
    news_.emplace_back([=, name = std::string(file)](Observer& to) {
        to.download_progress(name, received, total);
    });
}

void FileJob::run() {
    try {
        transcript_ = transcribe();
    } catch (...) {
        failure_ = std::current_exception();
        client_.withdraw();  // The record and the decoder may go as soon as the job is done.
    }
    enter(Phase::done);
}

Transcript FileJob::transcribe() {
    Samples noted = 0;
    const auto on_window = [&](LaneWindow window) {
        noted = audio_->position();
        hand_over(std::move(window));
    };
    const auto on_read = [&] {
        if (audio_->position() - noted < longest_quiet) return;
        noted = audio_->position();
        client_.wait_for_room(most_waiting);
        client_.add(Priority::file, step_of([this, noted] { decoder_.reach(noted); }));
    };
    // Voice prints are never stored, so a job that resumes listens for speakers from the start.
    std::optional<speakers::Survey> survey;
    if (plan_->speakers_) survey.emplace(plan_->speakers_->networks(), audio_->lanes());
    const auto on_heard = [&](std::size_t lane, std::span<const float> samples) {
        if (!survey) return;
        survey->push(lane, samples);
        if (survey->has_work())
            client_.work_beside([&](Context& context) { survey->work(context); });
    };
    for_each_window(*audio_, *plan_->detector_.model, plan_->limits_, on_window, on_read, on_heard);
    // At once, so that the next job's windows do not come between.
    client_.add(Priority::file, step_of([this] { decoder_.finish(); }));
    std::vector<SpeakerTurn> turns;
    if (survey) {
        client_.work_beside([&](Context& context) {
            turns = plan_->speakers_->turns_in(*survey, lane_names(*audio_), context);
        });
    }
    enter(Phase::decoding);
    client_.wait_for_all();
    Transcript transcript = plan_->assemble(*audio_, decoder_.take_results(), *this);
    for (SpeakerTurn& turn : turns)
        turn.time = {turn.time.start + audio_->origin(), turn.time.end + audio_->origin()};
    if (survey) plan_->speakers_->label(transcript, turns);
    const std::vector<Replacement>& replacements = plan_->list_.replacements;
    ReplacementCheck check(plan_->options_.style, replacements, ReplacementCheck::Expected::names);
    check.look_in(text_and_speakers(transcript));
    if (survey) check.look_in(plan_->speakers_->given_names_in(transcript));
    check.warn(transcript.source, *this);
    restyle(transcript, plan_->restyler_);
    transcript.edited_out = names_replaced_in(transcript, replacements);
    return transcript;
}

void FileJob::hand_over(LaneWindow window) {
    client_.wait_for_room(most_waiting);
    // In f32, how the threads share a product changes its last digits.
    const bool may_help = plan_->gate_compute_.precision() == Precision::int8 &&
                          window.window.pieces().front().source.start >= decoder_.stored_until();
    const auto encoded = std::make_shared<std::unique_ptr<ClipStream>>(
        may_help ? client_.encode_beside(window.window.audio()) : nullptr);
    const bool is_heavy = *encoded == nullptr;
    auto add = [this, encoded, own = std::move(window)]() mutable {
        decoder_.add(std::move(own), std::move(*encoded));
    };
    client_.add(Priority::file, step_of(std::move(add), is_heavy));
}

void FileJob::enter(Phase phase) {
    const std::scoped_lock lock(mutex_);
    phase_ = phase;
    phase_changed_.notify_all();
}

}  // namespace earful

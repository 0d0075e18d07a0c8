#include "server/service/service.h"

#include "pipeline/text/changed_names.h"
#include "support/text.h"

namespace earful::server {
namespace {

constexpr Samples longest_recording = milliseconds(86'400'000);

std::string for_a_client(const Remedy& remedy) {
    if (remedy.option == Option::timing || remedy.option == Option::aligner)
        return "ask for no word times";
    if (remedy.option == Option::language) return "give another language, or none";
    if (remedy.option != Option::model || remedy.value.empty()) return "";
    return "have the server's owner add the model " + remedy.value;
}

/// Speech that has no text must not pass for silence.
void account_for_gaps(Outcome& outcome) {
    const Transcript& transcript = outcome.transcript;
    Samples written = 0;
    for (const Transcript::Segment& segment : transcript.segments) written += segment.time.length();
    Samples omitted = 0;
    Samples lost = 0;
    for (const Transcript::Gap& gap : transcript.gaps) {
        if (gap.reason == gap_reason::damaged || gap.reason == gap_reason::unrecognised)
            lost += gap.time.length();
        if (is_language_gap(gap.reason)) omitted += gap.time.length();
        if (omitted > written)
            refuse(400,
                   "the server has no model for the audio's {}; have its owner add one, such as "
                   "whisper-small",
                   gap.reason.substr(0, gap.reason.find(';')));
    }
    if (lost > 0)
        outcome.warnings.push_back(fmt::format(
            "the audio has {:.1f} s without text, which are damaged or were not recognised",
            to_seconds(lost)));
}

}  // namespace

void Service::admit(const Places::Hold& hold, bool is_small) const {
    hold.refuse_beyond(options.most_requests + (is_small ? options.most_requests / 4 : 0));
}

Attendance Service::attend(const Socket& socket, decltype(Attendance::show) show) const {
    const auto check = [this, &socket] {
        if (aborting.requested() || socket.has_hung_up()) throw Cancelled();
    };
    return {check, std::move(show)};
}

void Service::wait_for_models(const Attendance& client) const {
    while (!models.are_ready(wake_interval)) {
        if (draining.requested()) refuse(503, "the server is stopping; try again shortly");
        client.check();
    }
}

std::optional<Samples> Service::length_of_clip(const Spool& audio) const {
    const auto reader = audio.open(aborting);
    while (!reader->read().empty()) {
        if (reader->position() > Overtaking::longest_clip) return std::nullopt;
    }
    return reader->position();
}

Outcome Service::transcribe(const Spool& audio, const Wish& wish, const Attendance& client) {
    const std::optional<Samples> length = length_of_clip(audio);
    wait_for_models(client);
    client.check();
    std::optional<Overtaking::LongJob> long_job;
    if (!length) long_job.emplace(overtaking_);
    auto plan = models.plan(wish, length && overtaking_.admits(*length), aborting);
    auto reader = audio.open(aborting);
    const auto check_length = [](Samples heard) {
        if (heard > longest_recording)
            refuse(413, "the audio is over 24 hours long; send it in parts");
    };
    if (!length) check_length(reader->stated_duration().value_or(0));

    WarningList warnings;
    TextSoFar draft;
    const auto job = engine_.submit(std::move(plan), std::move(reader), warnings, nullptr,
                                    client.show ? &draft : nullptr);
    Outcome outcome;
    outcome.transcript = job->wait(warnings, [&](Samples done) {
        client.check();
        check_length(done);
        if (long_job) long_job->reach(done);
        if (client.show) client.show(job->new_text(draft), done);
    });
    Transcript& transcript = outcome.transcript;
    transcript.source.clear();
    warn_of_parts_left(transcript, parse_term_lists(wish.terms).replacements, warnings);
    wish.warn_of_unused_parts(warnings);
    std::ranges::transform(warnings.all, std::back_inserter(outcome.warnings), valid_utf8);
    transcript.model = models.id_of(transcript.model);
    metrics.audio += transcript.duration;
    if (!wish.accepts_omissions) account_for_gaps(outcome);
    return outcome;
}

Refusal current_refusal() {
    try {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const Refusal& refusal) {
        return refusal;
    } catch (const Error& error) {
        // The models have loaded, so what is left to fail is the request or its audio.
        return {400, valid_utf8(error.message(for_a_client))};
    } catch (const std::bad_alloc&) {
        return {503, "the server is out of memory; try again shortly"};
    } catch (const std::exception&) {
        return {500, "the server failed unexpectedly; try again, and report it if it recurs"};
    }
}

}  // namespace earful::server

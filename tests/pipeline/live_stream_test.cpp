#include <random>

#include "helpers/catch.h"
#include "helpers/live_simulation.h"
#include "helpers/scripted_speech.h"
#include "pipeline/live/stall_watch.h"
#include "support/text.h"

namespace earful::test {
namespace {

/// A stream on a simulated machine.
struct Rig {
    void play(const Script& script) {
        Capabilities can = recogniser.capabilities();
        can.grows_cheaply = grows_cheaply;
        LiveStream stream(options, detector, can);
        const auto run = [&](Pass& pass) {
            Context context;
            for (const ClipTask& task : pass.tasks(recogniser)) {
                const auto [clip, request] = task.open(context);
                task.finish(*clip, clip->decode(request, context), context);
            }
            ++passes;
            largest_batch = std::max(largest_batch, pass.jobs.size());
            Samples audio = 0;
            for (ClipJob& job : pass.jobs) {
                job.is_routine = is_routine;
                audio += job.time.length();
                longest_lead = std::max(longest_lead, std::ssize(job.request.circumstances.lead));
                longest_clip = std::max(longest_clip, job.time.length());
            }
            return pass_cost + audio * cost_percent / 100;
        };
        events = simulate(stream, {script.audio()}, run, [&](Samples) {
            largest_lag = std::max(largest_lag, stream.lag());
            largest_backlog = std::max(largest_backlog, stream.backlog());
        });
    }

    template <class Event>
    std::vector<std::pair<Samples, Event>> all() const {
        std::vector<std::pair<Samples, Event>> found;
        for (const auto& [at, event] : events) {
            if (const auto* one = std::get_if<Event>(&event)) found.emplace_back(at, *one);
        }
        return found;
    }

    std::string text() const {
        std::string joined;
        for (const auto& [at, commit] : all<CommitEvent>()) joined += commit.text();
        return joined;
    }

    /// Checks that words come once and in order, and gives those that are neither text nor gap.
    std::vector<Token> silently_lost(const Script& script) const {
        std::vector<Token> said;
        for (const auto& [at, commit] : all<CommitEvent>()) {
            for (const Word& word : commit.words) said.push_back(word.tokens.front());
        }
        CHECK(std::adjacent_find(said.begin(), said.end(), std::greater_equal{}) == said.end());
        const auto gaps = all<GapEvent>();
        std::vector<Token> lost;
        for (Token word = 1; word <= script.words(); ++word) {
            const Interval time = script.time_of(word);
            const bool in_gap = std::any_of(gaps.begin(), gaps.end(), [&](const auto& gap) {
                return gap.second.time.start < time.end && time.start < gap.second.time.end;
            });
            if (!in_gap && !std::binary_search(said.begin(), said.end(), word))
                lost.push_back(word);
        }
        return lost;
    }

    LiveStreamOptions options;
    ScriptedDetector detector;
    ScriptedRecogniser recogniser;
    bool grows_cheaply = false;
    bool is_routine = true;
    Samples pass_cost = milliseconds(60);
    Samples cost_percent = 1;  ///< Of a clip's length.

    std::vector<TimedEvent> events;
    std::size_t passes = 0;
    std::size_t largest_batch = 0;
    Samples longest_clip = 0;
    Samples longest_lead = 0;
    Samples largest_lag = 0;
    Samples largest_backlog = 0;
};

Script conversation(unsigned seed, int utterances) {
    std::mt19937 random(seed);
    Script script;
    for (int i = 0; i < utterances; ++i) {
        script.say(1 + static_cast<int>(random() % 30)).pause(static_cast<int>(random() % 1500));
    }
    return script;
}

}  // namespace

TEST_CASE("every word is committed once, whatever the pauses and the machine", "[live]") {
    const auto seed = GENERATE(range(0U, 6U));
    CAPTURE(seed);
    const Script script = conversation(seed, 10);
    Rig rig;
    rig.pass_cost = milliseconds(20 + 350 * seed);
    rig.grows_cheaply = GENERATE(false, true);
    rig.play(script);
    CHECK(rig.longest_lead == (rig.grows_cheaply ? 4 * second : 0));
    CHECK(rig.text() == script.text());
    CHECK(rig.all<GapEvent>().empty());
    CHECK(rig.all<CommitEvent>().front().second.language == "de");
}

TEST_CASE("without word times, agreed words are committed and long speech is divided", "[live]") {
    const auto seed = GENERATE(range(0U, 4U));
    CAPTURE(seed);
    const Script script = seed == 0 ? Script().say(300) : conversation(seed, 10);
    Rig rig;
    rig.recogniser = ScriptedRecogniser(false);
    rig.pass_cost = milliseconds(20 + 500 * seed);
    rig.play(script);
    // Speech with no pause at all is cut inside a word, which may be garbled.
    const auto commits = rig.all<CommitEvent>();
    CHECK((seed == 0 || rig.text() == script.text()));
    CHECK(rig.longest_clip <= LivePolicy(rig.recogniser.capabilities()).longest_clip);
    CHECK(commits.size() > rig.all<EndEvent>().size());
    std::size_t words = 0;
    for (const auto& [at, commit] : commits) {
        words += commit.words.size();
        CHECK_FALSE(commit.timed_words);
        CHECK(commit.time().end <= at);
    }
    CHECK(words == script.words());
}

TEST_CASE("speech that never pauses is committed steadily, from short clips", "[live]") {
    const Script script = Script().say(300);
    Rig rig;
    rig.play(script);
    CHECK(rig.text() == script.text());
    for (const auto& [at, commit] : rig.all<CommitEvent>()) {
        CHECK(at - script.time_of(commit.words.front().tokens.front()).end < 2 * second);
    }
    CHECK(rig.longest_clip < LivePolicy(rig.recogniser.capabilities()).careful.roomy_clip + second);
    CHECK(rig.all<EndEvent>().size() == 1);
}

TEST_CASE("drafts come first, and the final pass is over before the pause is", "[live]") {
    const Script script = Script().pause(1000).say(4).pause(3000);
    Rig rig;
    rig.pass_cost = milliseconds(150);
    rig.play(script);
    const auto drafts = rig.all<DraftEvent>();
    REQUIRE(drafts.size() > 1);
    CHECK(drafts.front().first < rig.all<CommitEvent>().front().first);
    CHECK(drafts.back().second.text.empty());
    CHECK(rig.all<EndEvent>().at(0).first <=
          script.time_of(4).end + LivePolicy::closing_pause + milliseconds(100));
}

TEST_CASE("only a routine pass commits the last word before the utterance closes", "[live]") {
    const Script script = Script().pause(1000).say(4).pause(3000);
    Rig rig;
    rig.grows_cheaply = true;
    rig.is_routine = GENERATE(false, true);
    rig.play(script);
    CHECK(rig.text() == script.text());
    const Samples closing = script.time_of(4).end + LivePolicy::closing_pause;
    CHECK((rig.all<CommitEvent>().back().first < closing) == rig.is_routine);
    CHECK(rig.all<EndEvent>().at(0).first >= closing);
}

TEST_CASE("a laugh after the last word does not hold it back", "[live]") {
    const Script script = Script().pause(1000).say(10).pause(3000);
    Rig rig;
    rig.grows_cheaply = true;
    rig.recogniser.unheard = {5, 6, 7, 8, 9, 10};
    rig.play(script);
    CHECK(rig.text() == " w1 w2 w3 w4");
    CHECK(rig.all<CommitEvent>().back().first < script.time_of(4).end + milliseconds(1200));
}

TEST_CASE("speech that is long past, or was cut short, is no lead", "[live]") {
    Rig rig;
    rig.grows_cheaply = true;
    rig.play(Script().say(4).pause(6000).say(4));
    CHECK(rig.longest_lead == 0);

    Capabilities can = rig.recogniser.capabilities();
    can.grows_cheaply = true;
    LiveStream stream({}, rig.detector, can);
    for (int said = 0; said < 2; ++said) {
        stream.hear(0, Script().say(4).audio());
        stream.flush(0);
    }
    const Pass pass = stream.plan().value_or(Pass());
    REQUIRE(pass.jobs.size() == 2);
    CHECK(pass.jobs.back().request.circumstances.lead.empty());
}

TEST_CASE("the word after a full stop and a pause starts with a capital", "[live]") {
    std::vector<LiveEvent> events;
    std::size_t numbers = 0;
    ReplacementCheck check;
    EventWriter writer("", true, events, numbers, check, {Style::verbatim, {}});
    std::string text;
    for (const std::string& word :
         split("so well. été? iPhone! ¿qué Dr. no p.m. or etc. too", ' ')) {
        writer.commit({{' ' + word, {}, 1, {}}}, "en");
        text += std::get<CommitEvent>(events.back()).text();
        writer.draft(std::vector<Word>(word == "etc." ? 1 : 0), "en");
    }
    CHECK(text == " so well. Été? iPhone! ¿Qué Dr. no p.m. or etc. too");
}

TEST_CASE("a backlog gets a pass wherever the audio has stopped coming", "[live]") {
    Rig rig;
    Capabilities can = rig.recogniser.capabilities();
    can.grows_cheaply = GENERATE(false, true);
    LiveStream stream({}, rig.detector, can);
    stream.hear(0, Script().say(10).pause(GENERATE(range(0, 700, 40))).audio());
    CHECK(stream.plan().has_value());
}

TEST_CASE("silence costs no pass", "[live]") {
    Rig rig;
    rig.play(Script().pause(20'000));
    CHECK(rig.passes == 0);
    CHECK(rig.events.empty());
}

TEST_CASE("a slow machine gives up drafts and batches utterances, and loses nothing", "[live]") {
    Script script;
    for (int i = 0; i < 30; ++i) script.say(4).pause(800);
    Rig rig;
    rig.pass_cost = 5 * second;
    rig.play(script);
    CHECK(rig.text() == script.text());
    CHECK(rig.largest_batch > 1);
    CHECK(rig.all<DraftEvent>().size() <= 2);
    CHECK(rig.largest_lag < 2 * rig.pass_cost + 3 * second);  // And one utterance.
}

TEST_CASE("a machine slower than speech skips audio, and says which", "[live]") {
    const Script script = GENERATE(true, false) ? conversation(1, 50) : Script().say(900);
    Rig rig;
    rig.cost_percent = 200;
    rig.play(script);
    REQUIRE_FALSE(rig.all<GapEvent>().empty());
    CHECK(rig.all<GapEvent>().front().second.reason == "overload");
    CHECK(rig.silently_lost(script).empty());
    CHECK(rig.largest_backlog < 2 * LivePolicy::hopeless_backlog);
    CHECK(rig.text().size() > script.text().size() / 4);
}

TEST_CASE("a loop is written once, and the words after it are kept", "[live]") {
    const Script script = Script().say(GENERATE(18, 60)).pause(1000);
    Rig rig;
    rig.recogniser.loops_at = 10;
    rig.play(script);
    CHECK(rig.text() == script.text());
}

TEST_CASE("speech that yields no words is a gap, and blocks nothing", "[live]") {
    const Script script = Script().say(GENERATE(50, 90)).pause(1000).say(3);
    Rig rig;
    for (Token word = 6; word <= 50; ++word) rig.recogniser.unheard.insert(word);
    rig.play(script);
    REQUIRE_FALSE(rig.all<GapEvent>().empty());
    CHECK(rig.all<GapEvent>().front().second.reason == "unrecognised");
    CHECK(rig.text().ends_with(script.text().substr(script.text().find(" w51"))));
    CHECK(rig.longest_clip < 2 * LivePolicy(rig.recogniser.capabilities()).careful.roomy_clip);
}

TEST_CASE("dictation ends at the first long pause after text", "[live]") {
    const Script script = Script().pause(4000).say(2).pause(1000).say(1).pause(1700).say(5);
    Rig rig;
    rig.options.final_pause = milliseconds(1500);
    rig.pass_cost = GENERATE(milliseconds(50), 3 * second);
    rig.play(script);
    CHECK(rig.text() == " w1 w2 w3");
}

TEST_CASE("a hole is one gap, and the clock runs on through it", "[live]") {
    const ScriptedDetector detector;
    const ScriptedRecogniser recogniser;
    LiveStream stream({}, detector, recogniser.capabilities());
    stream.hear(0, Script().pause(1000).audio());
    stream.miss(0, {second, gap_reason::device_lost});
    stream.miss(0, {2 * second, gap_reason::device_lost});
    stream.hear(0, Script().say(3).audio());
    stream.abandon();

    const auto events = stream.take_events();
    REQUIRE(events.size() == 2);
    CHECK(std::get<GapEvent>(events[0]).time == Interval{second, 4 * second});
    CHECK(std::get<GapEvent>(events[0]).reason == "device lost");
    CHECK(std::get<GapEvent>(events[1]).time.end == stream.position(0));
    CHECK(std::get<GapEvent>(events[1]).reason == "stopped");
    CHECK(stream.done());
}

TEST_CASE("a stall is told once, and a stream of bursts only until it is known", "[live]") {
    StallWatch watch;
    CHECK_FALSE(watch.stalls(0, second / 10));
    CHECK_FALSE(watch.stalls(second, second / 10));
    CHECK(watch.stalls(2 * second, second / 10));
    CHECK_FALSE(watch.stalls(3 * second, second / 10));

    int stalls = 0;
    for (Samples now = 0; now < 60 * second; now += second / 10)
        stalls += watch.stalls(9 * second + now, (now / (6 * second) + 1) * 6 * second) ? 1 : 0;
    CHECK(stalls == 1);
}

TEST_CASE("one stray word does not change the language, and two sentences do", "[live]") {
    LanguageTally evidence;
    evidence.add({{"de", 1}}, 600 * second);
    evidence.add({{"en", 1}}, second);
    CHECK(evidence.leader() == "de");
    for (int i = 0; i < 2; ++i) evidence.add({{"en", 1}}, 4 * second);
    CHECK(evidence.leader() == "en");
}

}  // namespace earful::test

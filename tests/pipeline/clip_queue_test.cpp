#include "pipeline/clips/clip_queue.h"

#include <future>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "models/speech/families.h"
#include "models/store/model_cache.h"
#include "support/error.h"

namespace earful::test {
namespace {

ClipTask errand(std::function<void(Context&)> work) {
    return {[own = std::move(work)](Context& context) {
        own(context);
        return ClipTask::Opened();
    }};
}

struct QueueTrial {
    std::unique_ptr<ClipQueue::Client> client(
        Use use, const Cancellation& cancellation = Cancellation::never()) {
        return std::make_unique<ClipQueue::Client>(queue, use, recogniser, Observer::nobody(),
                                                   cancellation);
    }
    ModelCache::Handle<SpeechModelSource> hold(const std::string& name = "tiny") {
        return {models, name, [this] {
                    ++finds;
                    return find_recogniser(fixture("models/whisper-80"), Observer::nobody(),
                                           Cancellation::never());
                }};
    }
    /// Keeps the client's worker busy until `go` is set.
    void block(ClipQueue::Client& owner, Priority priority) {
        std::promise<void> started;
        const auto has_started = started.get_future();
        owner.add(priority, errand([this, begun = std::make_shared<std::promise<void>>(
                                              std::move(started))](Context&) {
                      begun->set_value();
                      go.get_future().wait();
                  }));
        has_started.wait();
    }

    int finds = 0;
    std::promise<void> go;
    Compute compute{Precision::int8, 2};
    ModelCache models{compute};
    Recogniser recogniser{hold().load(Cancellation::never())};
    ClipQueue queue{compute.pool()};
};

}  // namespace

TEST_CASE("a model is found and loaded once, for as long as anything holds it", "[engine]") {
    QueueTrial trial;
    CHECK(trial.hold().load(Cancellation::never()) == trial.recogniser.model);
    CHECK(trial.finds == 1);
    CHECK(trial.hold("another name").load(Cancellation::never()) == trial.recogniser.model);
    trial.recogniser = {};
    trial.hold();
    CHECK(trial.finds == 3);
}

TEST_CASE("finals go before drafts, and a file waits for both", "[engine]") {
    QueueTrial trial;
    const auto live = trial.client(Use::live);
    const auto file = trial.client(Use::files);
    std::string order;
    trial.block(*live, Priority::live_draft);
    file->add(Priority::file, errand([&](Context&) { order += " file"; }));
    live->add(Priority::live_draft, errand([&](Context&) { order += " draft"; }));
    live->add(Priority::live_final, errand([&](Context&) { order += " final"; }));
    trial.go.set_value();
    file->wait_for_all();
    live->wait_for_all();
    CHECK(order == " final draft file");
}

TEST_CASE("clips of two jobs share a batch, and one job's end leaves the other whole", "[engine]") {
    QueueTrial trial;
    const auto audio = read_audio(fixture("clip.wav"));
    const auto open = [&] {
        ClipTask::Opened opened{trial.recogniser.model->open_clip(), {}};
        opened.clip->append(audio);
        opened.request.language = "en";
        return opened;
    };
    Context own;
    const auto alone = open();
    const std::vector<Token> wanted = alone.clip->decode(alone.request, own).tokens;

    Cancellation cancellation;
    const auto ending = trial.client(Use::files, cancellation);
    const auto lasting = trial.client(Use::files);
    const bool fails = GENERATE(false, true);
    std::string order;
    std::vector<Token> found;
    trial.block(*lasting, Priority::file);
    for (ClipQueue::Client* client : {ending.get(), lasting.get()}) {
        client->add(Priority::file, {[&](Context&) { return order += " open", open(); },
                                     [&](ClipStream&, const Recognition& result, Context&) {
                                         order += " finish";
                                         found = result.tokens;
                                     }});
    }
    ending->add(Priority::file,
                errand([&](Context&) { fails ? fail("broken") : cancellation.request(); }));
    trial.go.set_value();
    if (fails) CHECK_THROWS_AS(ending->wait_for_all(), Error);
    if (!fails) CHECK_THROWS_AS(ending->wait_for_all(), Cancelled);
    lasting->wait_for_all();
    CHECK(order == " open open finish");
    CHECK((!wanted.empty() && found == wanted));
}

TEST_CASE("a job encodes beside a worker that is behind, to the same result", "[engine]") {
    QueueTrial trial;
    trial.recogniser.model =
        find_recogniser(fixture("models/parakeet"), Observer::nobody(), Cancellation::never())
            ->load(trial.compute, Cancellation::never());
    const auto audio = read_audio(fixture("clip.wav"));
    Cancellation cancellation;
    const auto file = trial.client(Use::files, cancellation);
    trial.block(*file, Priority::file);
    CHECK(file->encode_beside(audio) == nullptr);
    ClipTask heavy = errand([](Context&) {});
    heavy.is_heavy = true;
    file->add(Priority::file, heavy);
    const auto encoded = file->encode_beside(audio);
    cancellation.request();
    CHECK_THROWS_AS(file->encode_beside(audio), Cancelled);
    CHECK(trial.compute.pool().available() == 2);
    trial.go.set_value();

    REQUIRE(encoded != nullptr);
    Context own;
    const auto plain = trial.recogniser.model->open_clip();
    plain->append(audio);
    const Recognition wanted = plain->decode({}, own);
    const Recognition found = encoded->decode({}, own);
    CHECK((!wanted.tokens.empty() && found.tokens == wanted.tokens));
    CHECK(found.confidence == wanted.confidence);
}

TEST_CASE("a job with a clip in the batch can leave while live speech is busy", "[engine]") {
    QueueTrial trial;
    const auto live = trial.client(Use::live);
    const auto file = trial.client(Use::files);
    std::promise<void> is_in_batch;
    file->add(Priority::file, {[&](Context&) {
                  ClipTask::Opened opened{trial.recogniser.model->open_clip(), {}};
                  opened.clip->append(read_audio(fixture("clip.wav")));
                  opened.request.language = "en";
                  file->add(Priority::file, errand([&](Context&) {
                                trial.block(*live, Priority::live_final);
                                is_in_batch.set_value();
                            }));
                  return opened;
              }});
    is_in_batch.get_future().wait();
    auto leaving = std::async(std::launch::async, [&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));  // Until the step waits.
        file->withdraw();
    });
    CHECK(leaving.wait_for(std::chrono::minutes(1)) == std::future_status::ready);
    trial.go.set_value();
}

}  // namespace earful::test

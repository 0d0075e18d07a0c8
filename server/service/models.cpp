#include "server/service/models.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "models/store/store.h"
#include "pipeline/transcript/formats/cues.h"
#include "pipeline/transcript/language.h"
#include "server/wire/refusal.h"
#include "support/pattern.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::server {
namespace {

constexpr std::size_t most_plans = 12;
constexpr std::size_t largest_hints = 65'536;  // In bytes, as for a file of them.

bool is_here(const std::string& name) {
    return is_on_this_machine(*find_in_catalogue(name));
}

}  // namespace

std::vector<std::string> Wish::hints() const {
    constexpr std::size_t most_words = 4;
    static const Pattern phrase(R"((?:[\p{L}\p{M}\p{N} '’&+#]|[.-](?=[\p{L}\p{N}]))++)");
    // Boosting an ordinary word would put it in place of others that sound alike.
    static const Pattern ordinary(R"((?:^| )[\p{Ll}\p{M}'’]++(?: |$))");
    std::vector<std::string> lists = terms;
    const std::string valid = valid_utf8(prompt);
    for (const TextSpan span : phrase.find_all(valid)) {
        if (split(span.in(valid), ' ').size() <= most_words && !ordinary.is_in(span.in(valid)))
            lists.emplace_back(span.in(valid));
    }
    return lists;
}

void Wish::warn_of_unused_parts(Observer& observer) const {
    if (has_arrow(prompt))
        observer.warning("a prompt replaces nothing; send a replacement in keywords[]");
}

ServedModels::ServedModels(Engine& engine, const std::vector<std::string>& names)
    : engine_(engine) {
    for (const std::string& name : names) {
        const std::string id = is_folder(name) ? real_path(name).filename().string() : name;
        if (std::ranges::count(models_, id, &Model::id) > 0)
            fail<UsageError>("two models are called {}; give each once", id);
        models_.push_back({id, name});
    }
    if (names.empty()) models_.push_back({default_recognisers(Use::files).front(), ""});
}

void ServedModels::load(Observer& observer, const Cancellation& cancellation) {
    std::vector<std::shared_ptr<FilePlan>> plans;
    for (const Model& model : models_) {
        TranscriberOptions options;
        options.model = model.option;
        plans.push_back(engine_.plan(options, observer, cancellation));
        plans.back()->load(Context(cancellation, observer));
    }
    const std::scoped_lock lock(mutex_);
    keepers_ = std::move(plans);
    loaded_.notify_all();
}

bool ServedModels::are_ready(std::chrono::milliseconds patience) const {
    std::unique_lock lock(mutex_);
    return loaded_.wait_for(lock, patience, [this] { return !keepers_.empty(); });
}

const ServedModels::Model& ServedModels::find(const std::string& name) const {
    static const Pattern alias(
        R"(^(?:default|whisper-1|gpt-[\w.-]{0,40}(?:transcribe|whisper)[\w.-]{0,40})$)");
    if (const auto found = std::ranges::find(models_, name, &Model::id); found != models_.end())
        return *found;
    if (name.empty() || alias.is_in(valid_utf8(name))) return models_.front();
    std::vector<std::string> ids{"whisper-1"};
    for (const Model& model : models_) ids.push_back(model.id);
    throw Refusal(404, "this server has no model of that name; ask for " + join(ids, " or "),
                  "model_not_found");
}

std::string ServedModels::id_of(const std::string& name) const {
    const auto found = std::ranges::find(models_, name, &Model::option);
    return found == models_.end() || name.empty() ? name : found->id;
}

std::vector<std::string> ServedModels::languages_of(const Model& model) const {
    if (!model.option.empty() && are_ready())
        return keepers_.at(static_cast<std::size_t>(&model - models_.data()))
            ->capabilities()
            .languages;
    const auto& seconds = second_recognisers(Use::files);
    const auto second =
        model.option.empty() ? std::ranges::find_if(seconds, is_here) : seconds.end();
    const CatalogueEntry* entry = find_in_catalogue(second == seconds.end() ? model.id : *second);
    return entry == nullptr ? std::vector<std::string>() : entry->capabilities.languages;
}

std::string ServedModels::translator() const {
    for (std::size_t i = 0; i < models_.size(); ++i) {
        if (keepers_.at(i)->capabilities().translates) return models_[i].option;
    }
    // The default's listener is always there, and translates passably.
    const bool lacks_best =
        models_.front().option.empty() && !is_here(default_recognisers(Use::files).back());
    return lacks_best ? default_for(Duty::listener) : models_.front().option;
}

std::shared_ptr<FilePlan> ServedModels::plan(const Wish& wish, bool overtakes,
                                             const Cancellation& cancellation) {
    if (join(wish.terms, ",").size() + wish.prompt.size() > largest_hints)
        refuse(400, "the prompt and the keywords are over {} bytes; send fewer", largest_hints);
    const Model& model = find(wish.model);
    TranscriberOptions options;
    options.model = wish.translates && &model == models_.data() ? translator() : model.option;
    options.language = join(parse_languages(wish.language), ",");
    options.translate = wish.translates;
    options.hints = wish.hints();
    options.style = wish.style;
    if (wish.needs_word_times) options.timing = Timing::word;
    if (wish.is_for_subtitles) options.longest_cue = CueLimits().duration;
    options.speakers = wish.speakers;
    options.overtakes = overtakes;
    try {
        return plan_for(options, cancellation);
    } catch (const UsageError&) {
        // A prompt is only advice, so one that the model cannot take is no reason to fail.
        if (options.hints == wish.terms) throw;
        options.hints = wish.terms;
        return plan_for(options, cancellation);
    }
}

std::shared_ptr<FilePlan> ServedModels::plan_for(const TranscriberOptions& options,
                                                 const Cancellation& cancellation) {
    const auto make = [&] { return engine_.plan(options, Observer::nobody(), cancellation); };
    const SpeakerOptions speakers = options.speakers.value_or(SpeakerOptions{.most = 0});
    if (!speakers.samples.empty())
        return make();  // Voice prints last no longer than their request.
    const std::string key =
        fmt::format("{}\n{}\n{} {} {} {} {} {} {}\n{}", options.model, options.language,
                    options.translate, name_of(options.style), options.timing == Timing::word,
                    options.longest_cue.has_value(), speakers.fewest, speakers.most,
                    options.overtakes, fmt::join(options.hints, std::string_view("\0", 1)));
    std::unique_lock lock(mutex_);
    if (const auto found = std::ranges::find(recent_, key, &decltype(recent_)::value_type::first);
        found != recent_.end()) {
        recent_.splice(recent_.begin(), recent_, found);
        return found->second;
    }
    lock.unlock();
    auto plan = make();
    lock.lock();
    recent_.emplace_front(key, plan);
    if (recent_.size() > most_plans) recent_.pop_back();
    return plan;
}

std::unique_ptr<LiveSession> ServedModels::listen(const Wish& wish,
                                                  std::unique_ptr<Producer> audio) {
    LiveOptions options{find(wish.model).option};
    if (parse_languages(wish.language).size() == 1) options.language = wish.language;
    // Live, only a model that boosts terms takes any.
    if (!plan(wish, false, Cancellation::never())->capabilities().takes_language)
        options.hints = wish.hints();
    options.style = wish.style;
    std::vector<std::unique_ptr<Producer>> producers;
    producers.push_back(std::move(audio));
    return engine_.open_stream(std::move(options), std::move(producers));
}

}  // namespace earful::server

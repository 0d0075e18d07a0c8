#include "pipeline/routing/lineup.h"

#include <algorithm>

#include "models/speech/families.h"
#include "models/store/store.h"
#include "pipeline/routing/language_watch.h"
#include "pipeline/routing/router.h"
#include "support/platform/machine.h"
#include "support/text.h"

namespace earful {
namespace {

using routing::Member;

bool is_plain(const Needs& needs) {
    return !needs.translation && !needs.beams;
}

bool suits_the_default(const Needs& needs) {
    const auto& known =
        find_in_catalogue(default_recognisers(needs.use).front())->capabilities.languages;
    return is_plain(needs) &&
           (needs.languages.empty() ||
            std::ranges::find_first_of(needs.languages, known) != needs.languages.end());
}

bool fits_beside(const std::string& first, const std::string& second, Precision precision) {
    const int megabytes = find_in_catalogue(first)->memory + find_in_catalogue(second)->memory;
    return megabytes * (precision == Precision::f32 ? 3e6 : 1e6) <=
           static_cast<double>(usable_memory());
}

/// For languages that the first default lacks altogether: the best second that is here, or that
/// fits.
std::string second_for(const Needs& needs) {
    std::vector<const CatalogueEntry*> able;
    for (const std::string& name : second_recognisers(needs.use)) {
        const CatalogueEntry* entry = find_in_catalogue(name);
        if (std::ranges::includes(entry->capabilities.languages, needs.languages) &&
            entry->memory * 1e6 <= static_cast<double>(usable_memory()))
            able.push_back(entry);
    }
    const auto here = std::ranges::find_if(
        able, [](const CatalogueEntry* one) { return is_on_this_machine(*one); });
    if (able.empty()) return default_recogniser(needs);
    return (here != able.end() ? *here : able.front())->name;
}

std::string first_for(const Needs& needs) {
    if (suits_the_default(needs)) return default_recognisers(needs.use).front();
    return is_plain(needs) ? second_for(needs) : default_recogniser(needs);
}

ModelCache::Handle<SpeechModelSource> hold(const std::string& name, ModelCache& cache,
                                           const Context& context) {
    return {cache, name,
            [&] { return find_recogniser(name, context.observer(), context.cancellation()); }};
}

/// A model with a short name is refused without the network.
std::string checked(std::string name, const Needs& needs, bool is_alone) {
    const CatalogueEntry* entry = find_in_catalogue(name);
    if (entry != nullptr && entry->role == Role::recogniser)
        check_needs(needs, is_alone ? entry->capabilities : default_capabilities(), name);
    return name;
}

}  // namespace

Lineup::Lineup(Needs needs, const std::string& model, ModelCache& cache, const Context& context)
    : needs_(std::move(needs)),
      cache_(cache),
      is_alone_(!model.empty() || !suits_the_default(needs_)),
      name_(checked(model.empty() ? first_for(needs_) : model, needs_, is_alone_)),
      first_(hold(name_, cache, context)),
      capabilities_(source().capabilities()),
      listener_(member(default_for(Duty::listener))) {
    if (!is_alone_) capabilities_.languages = default_capabilities().languages;
    check_needs(needs_, capabilities_, name_);
    check_memory(source().parameters(), cache.precision(), usable_memory(), name_);
}

void Lineup::add_aligner(const std::string& aligner, const Context& context) {
    aligner_.emplace(cache_, aligner, [&] {
        return find_aligner(aligner, context.observer(), context.cancellation());
    });
    const AlignerSource& found = aligner_->source();
    capabilities_.times_words = true;
    capabilities_.languages.clear();
    std::ranges::set_intersection(source().capabilities().languages, found.languages(),
                                  std::back_inserter(capabilities_.languages));
    check_needs(needs_, capabilities_, fmt::format("{} with {}", name_, aligner));
    check_memory(source().parameters() + found.parameters(), cache_.precision(), usable_memory(),
                 name_);
}

std::string Lineup::identity(const Context& context) {
    std::string identity = aligner_ ? aligner_->identity() : "";
    identity += first_.identity();
    if (!is_routed()) return identity;
    if (!has_listener(context)) identity += " alone";
    return identity + (needs_.languages.size() > 1 ? join(needs_.languages, ",") : "");
}

const Recogniser& Lineup::load(const Context& context) {
    const std::scoped_lock lock(loading_);
    if (recogniser_.model) return recogniser_;
    const auto aligner = aligner_ ? aligner_->load(context.cancellation()) : nullptr;
    auto model = first_.load(context.cancellation());
    Member first(name_, source().capabilities(), model);
    const auto watch =
        is_watched() ? std::make_shared<routing::LanguageWatch>(first, listener_) : nullptr;

    recogniser_.revise = [aligner, watch](const ClipStream& clip, const DecodeRequest& request,
                                          Recognition& recognition, Context& own) {
        if (watch && request.prefix.empty())
            watch->review({clip.audio(), request.circumstances.speech}, recognition, own);
        if (!aligner) return;
        for (Phrase& phrase : recognition.phrases) aligner->align(clip.audio(), phrase.words, own);
    };
    recogniser_.model = is_routed() ? load_router(std::move(first), context) : std::move(model);
    return recogniser_;
}

// A toy is unsure of everything, so its doubts say nothing of the language.
bool Lineup::is_watched() const {
    constexpr std::size_t smallest_published = 30'000'000;
    return is_alone_ && source().parameters() >= smallest_published &&
           !std::ranges::includes(source().capabilities().languages,
                                  listener_.capabilities().languages);
}

bool Lineup::has_listener(const Context& context) {
    return !is_alone_ && listener_.try_to_load(context, routing::without_listener);
}

Member Lineup::member(const std::string& name) const {
    const CatalogueEntry* entry = find_in_catalogue(name);
    const auto load = [name, &cache = cache_](const Context& context) {
        return hold(name, cache, context).load(context.cancellation());
    };
    return {name, entry->capabilities,
            Member::Access{[entry] { return is_on_this_machine(*entry); }, load}};
}

std::shared_ptr<const SpeechModel> Lineup::load_router(Member first, const Context& context) {
    std::vector<Member> seconds;
    for (const std::string& name : second_recognisers(needs_.use)) {
        if (!is_alone_ && fits_beside(name_, name, cache_.precision()))
            seconds.push_back(member(name));
    }
    auto listener = has_listener(context) ? std::optional(listener_) : std::nullopt;
    return routing::make_router({std::move(first), std::move(listener), std::move(seconds)},
                                needs_.languages);
}

}  // namespace earful

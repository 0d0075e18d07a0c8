#include "pipeline/routing/routed_source.h"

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

struct Lineup {
    Needs needs;
    std::string first;
    bool is_alone = false;  ///< The user chose it.
};

bool knows_any(const Capabilities& can, const std::vector<std::string>& languages) {
    return languages.empty() || std::ranges::any_of(languages, [&](const std::string& code) {
               return std::ranges::binary_search(can.languages, code);
           });
}

bool fits_beside(const std::string& first, const std::string& second, Precision precision) {
    const int megabytes = find_in_catalogue(first)->memory + find_in_catalogue(second)->memory;
    return megabytes * (precision == Precision::f32 ? 3e6 : 1e6) <=
           static_cast<double>(usable_memory());
}

/// The first model, and whatever helps or watches it.
class RoutedSource final : public SpeechModelSource {
public:
    RoutedSource(Lineup lineup, std::unique_ptr<SpeechModelSource> first, Observer& observer)
        : lineup_(std::move(lineup)),
          first_(std::move(first)),
          capabilities_(first_->capabilities()),
          observer_(observer) {
        if (!lineup_.is_alone) capabilities_.languages = default_capabilities().languages;
    }

    const Capabilities& capabilities() const override { return capabilities_; }
    std::size_t parameters() const override { return first_->parameters(); }
    std::vector<Token> encode_hints(std::string_view text) const override {
        return first_->encode_hints(text);
    }
    std::string identity() override {
        if (!is_routed()) return first_->identity();
        const std::vector<std::string>& languages = lineup_.needs.languages;
        return first_->identity() + (lineup_.is_alone ? " alone" : "") +
               (languages.size() > 1 ? join(languages, ",") : "");
    }
    Checkpoint fetch() override { return first_->fetch(); }

    std::unique_ptr<SpeechModel> load(Compute& compute, const Cancellation& cancellation) override {
        auto recogniser =
            is_routed() ? load_router(compute, cancellation) : first_->load(compute, cancellation);
        if (!lineup_.is_alone || !is_watched()) return recogniser;
        return with_language_watch(std::move(recogniser), lineup_.first,
                                   member(default_listener(), compute, cancellation), observer_);
    }

private:
    /// The checks of routing are made for the faults of a model that takes no language.
    bool is_routed() const { return !capabilities_.takes_language; }

    /// A toy is unsure of everything, so its doubts say nothing of the language.
    bool is_watched() const {
        constexpr std::size_t smallest_published = 30'000'000;
        return first_->parameters() >= smallest_published &&
               !std::ranges::includes(
                   capabilities_.languages,
                   find_in_catalogue(default_listener())->capabilities.languages);
    }

    Member member(const std::string& name, Compute& compute,
                  const Cancellation& cancellation) const {
        const CatalogueEntry* entry = find_in_catalogue(name);
        return {
            name,
            entry->capabilities.languages,
            {[entry] { return is_on_this_machine(*entry); },
             [name, &compute, &cancellation, &observer = observer_] {
                 return find_recogniser(name, observer, cancellation)->load(compute, cancellation);
             }}};
    }

    std::unique_ptr<SpeechModel> load_router(Compute& compute, const Cancellation& cancellation) {
        Member first(
            lineup_.first, first_->capabilities().languages,
            {[] { return true; }, [source = first_, &compute,
                                   &cancellation] { return source->load(compute, cancellation); }});
        first.recogniser();
        std::vector<Member> listeners;
        std::vector<Member> seconds;
        if (!lineup_.is_alone) {
            listeners.push_back(member(default_listener(), compute, cancellation));
            for (const std::string& name : second_recognisers(lineup_.needs.use)) {
                if (fits_beside(lineup_.first, name, compute.precision()))
                    seconds.push_back(member(name, compute, cancellation));
            }
        }
        routing::Team team(std::move(first), std::move(listeners), std::move(seconds), observer_);
        team.listener();  // Now, so that no speech waits for it.
        return make_router(std::move(team), capabilities_, lineup_.needs.languages);
    }

    Lineup lineup_;
    std::shared_ptr<SpeechModelSource> first_;
    Capabilities capabilities_;
    Observer& observer_;
};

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

}  // namespace

ChosenModel choose_model(const Needs& needs, const std::string& model, Precision precision,
                         Observer& observer, const Cancellation& cancellation) {
    Lineup lineup{needs, model, true};
    Needs own = needs;
    if (model.empty()) {
        const std::string& usual = default_recognisers(needs.use).front();
        const bool is_plain = !needs.translation && !needs.hints && !needs.beams;
        lineup.is_alone =
            !is_plain || !knows_any(find_in_catalogue(usual)->capabilities, needs.languages);
        lineup.first = !is_plain         ? default_recogniser(needs)
                       : lineup.is_alone ? second_for(needs)
                                         : usual;
        if (!lineup.is_alone) own.languages.clear();
    }
    auto first = find_recogniser_for(own, lineup.first, observer, cancellation);
    check_memory(first->parameters(), precision, usable_memory(), lineup.first);
    auto source = std::make_unique<RoutedSource>(lineup, std::move(first), observer);
    check_needs(needs, source->capabilities(), lineup.first);
    return {lineup.first, std::move(source)};
}

}  // namespace earful

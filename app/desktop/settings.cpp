#include "app/desktop/settings.h"

#include <QJsonArray>
#include <QStandardPaths>

#include "app/desktop/strings.h"
#include "models/store/choice.h"
#include "models/store/store.h"
#include "support/error.h"
#include "support/platform/file.h"

namespace earful::desktop {
namespace {

constexpr std::array<std::pair<const char*, QString Preferences::*>, 10> text_fields{{
    {"model", &Preferences::model},
    {"language", &Preferences::language},
    {"hints", &Preferences::hints},
    {"style", &Preferences::style},
    {"theme", &Preferences::theme},
    {"source", &Preferences::source},
    {"microphone", &Preferences::microphone},
    {"caption_contrast", &Preferences::caption_contrast},
    {"dictation_key", &Preferences::dictation_key},
    {"dictation_style", &Preferences::dictation_style},
}};

}  // namespace

const Capabilities* Preferences::capabilities() const {
    if (sole_model().empty() && !model.isEmpty()) return &default_capabilities();
    const CatalogueEntry* entry = find_in_catalogue(model.toStdString());
    return entry != nullptr ? &entry->capabilities : nullptr;
}

std::string Preferences::sole_model() const {
    const std::string name = model.toStdString();
    return name == default_recognisers(Use::files).front() ? "" : name;
}

bool Preferences::has_model() const try {
    const CatalogueEntry* entry = find_in_catalogue(model.toStdString());
    return entry != nullptr ? is_on_this_machine(*entry) : is_folder(to_path(model));
} catch (const Error&) {
    return false;  // Downloading it will name the cause.
}

std::string Preferences::usable_language() const {
    const Capabilities* can = capabilities();
    const std::string code = language.toStdString();
    return can == nullptr || std::ranges::binary_search(can->languages, code) ? code : "";
}

bool Preferences::can_translate() const {
    return capabilities() == nullptr || capabilities()->translates;
}

bool Preferences::takes_hints() const {
    return capabilities() == nullptr || capabilities()->takes_hints;
}

std::vector<std::string> Preferences::usable_hints(Use use) const try {
    const std::string all = hints.toStdString();
    const auto& own = find_in_catalogue(default_recognisers(use).front())->capabilities.languages;
    const bool is_default =
        sole_model().empty() &&
        (usable_language().empty() || std::ranges::binary_search(own, usable_language()));
    if (use == Use::live ? is_default : takes_hints()) return {all};
    std::vector<std::string> pairs;
    for (const Replacement& one : parse_term_lists({all}).replacements)
        pairs.push_back(entry_of(one));
    return pairs;
} catch (const UsageError&) {
    return {hints.toStdString()};  // The work that gets them names the fault.
}

Style Preferences::usable_style() const {
    const std::string name = style.toStdString();
    return std::ranges::count(style_names, name) > 0 ? style_named(name) : Style::written;
}

std::optional<SpeakerOptions> Preferences::speaker_options() const {
    return speakers ? std::optional(SpeakerOptions{.is_discreet = true}) : std::nullopt;
}

Settings::Settings() : file_(config_folder() / "desktop.json") {
    read();
}

void Settings::read() {
    const QJsonObject stored = file_.read();
    const Preferences before = std::exchange(values_, {});
    for (const auto& [key, member] : text_fields)
        values_.*member = stored[key].toString(values_.*member);
    values_.translate = stored["translate"].toBool();
    values_.speakers = stored["speakers"].toBool(values_.speakers);
    values_.dictation_history = stored["dictation_history"].toBool();
    values_.folder = stored_path(stored["folder"]);
    if (!values_.folder.is_absolute()) {
        values_.folder =
            to_path(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation)) / "Earful";
    }
    values_.caption_size =
        std::clamp(stored["caption_size"].toInt(values_.caption_size),
                   Preferences::smallest_captions, Preferences::largest_captions);
    const QJsonValue place = stored["caption_place"];
    values_.caption_place = {place[0].toInt(), place[1].toInt(), place[2].toInt(),
                             place[3].toInt()};
    const QJsonValue size = stored["window_size"];
    values_.window_size = {size[0].toInt(values_.window_size.width()),
                           size[1].toInt(values_.window_size.height())};
    if (values_ != before) Q_EMIT changed();
}

void Settings::save() {
    const QRect& place = values_.caption_place;
    QJsonObject stored{
        {"translate", values_.translate},
        {"speakers", values_.speakers},
        {"dictation_history", values_.dictation_history},
        {"folder", to_stored(values_.folder)},
        {"caption_size", values_.caption_size},
        {"caption_place", QJsonArray{place.x(), place.y(), place.width(), place.height()}},
        {"window_size", QJsonArray{values_.window_size.width(), values_.window_size.height()}},
    };
    for (const auto& [key, member] : text_fields) stored[key] = values_.*member;
    file_.write(stored);
}

}  // namespace earful::desktop

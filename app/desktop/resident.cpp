#include "app/desktop/resident.h"

#include <QApplication>
#include <QFileSystemWatcher>

#include "app/desktop/dictation/dictation.h"
#include "app/desktop/dictation/order_desk.h"
#include "app/desktop/dictation/signs.h"
#include "app/desktop/look/theme.h"
#include "app/desktop/strings.h"
#include "audio/capture/devices.h"
#include "pipeline/style/term_list.h"
#include "support/platform/terminal.h"
#include "support/text.h"

namespace earful::desktop {
namespace {

void print(const QString& message) {
    write_or_drop(standard_error, "earful: " + message.toStdString() + '\n');
}

std::optional<std::string> choice_of(const char* setting) {
    return environment((std::string(dictation::choice_prefix) + setting).c_str());
}

/// A name that Settings replaces must not come back because a term was typed.
std::string with_replacements_of(const std::string& settings, std::string typed) try {
    std::set<std::string> taken;
    for (const Replacement& one : parse_term_lists({typed}).replacements)
        taken.insert(spoken_form(one.from));
    // A comma, since a list of several lines is read more strictly.
    for (const Replacement& one : parse_term_lists({settings}).replacements) {
        if (!taken.contains(spoken_form(one.from))) typed += ", " + entry_of(one);
    }
    return typed;
} catch (const UsageError&) {
    return settings;  // The next dictation names the fault.
}

/// The window's settings, with what the command line chose in their place. A setting that the model
/// cannot use is passed over, but a typed choice is not, so that it gets its error.
Preferences for_dictation(Preferences preferences) {
    if (const auto model = choice_of("MODEL")) preferences.model = to_qt(*model);
    preferences.style = preferences.dictation_style;
    preferences.language = to_qt(preferences.usable_language());
    preferences.hints = to_qt(join(preferences.usable_hints(Use::live), "\n"));
    if (const auto typed = choice_of("HINTS"))
        preferences.hints = to_qt(with_replacements_of(preferences.hints.toStdString(), *typed));
    for (const auto& [setting, member] : {std::pair{"LANGUAGE", &Preferences::language},
                                          {"MICROPHONE", &Preferences::microphone},
                                          {"KEY", &Preferences::dictation_key},
                                          {"STYLE", &Preferences::style}}) {
        if (const auto chosen = choice_of(setting)) preferences.*member = to_qt(*chosen);
    }
    return preferences;
}

void check_choices() {
    if (const auto key = choice_of("KEY"); key && ascii_lowercase(*key) != "none")
        screen::Chord::named(*key);
    if (const auto name = choice_of("MICROPHONE")) choose_devices({{*name}});
}

int serve() {
    check_choices();
    OrderDesk desk;
    Settings settings;
    const Theme theme(settings);
    Dictation dictation;
    const Signs signs(dictation);
    desk.serve(dictation);
    QObject::connect(&dictation, &Dictation::troubled, print);
    QObject::connect(&dictation, &Dictation::noted, print);
    QObject::connect(&dictation, &Dictation::loaded,
                     [&, is_first = true](const QString& failure) mutable {
                         if (failure.isEmpty())
                             print("ready to dictate");
                         else
                             Q_EMIT dictation.troubled(failure);
                         if (std::exchange(is_first, false) && !failure.isEmpty())
                             QApplication::exit(1);
                     });
    dictation.configure(for_dictation(*settings));

    // Saving replaces the file, so it is the folder that changes.
    outcome_of([] { create_folder(config_folder()); });
    const QFileSystemWatcher watcher({text_of(config_folder())});
    QObject::connect(&watcher, &QFileSystemWatcher::directoryChanged, &settings, &Settings::read);
    QObject::connect(&settings, &Settings::changed, &dictation,
                     [&] { dictation.configure(for_dictation(*settings)); });
    QApplication::setQuitOnLastWindowClosed(false);
    return QApplication::exec();
}

}  // namespace

int run_resident() {
    int status = 1;
    const QString failure = outcome_of([&] { status = serve(); }).error;
    if (!failure.isEmpty()) print("error: " + failure);
    Work::wait_for_all();
    return status;
}

}  // namespace earful::desktop

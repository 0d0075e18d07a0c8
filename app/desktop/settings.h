#pragma once

#include <QRect>
#include <optional>

#include "app/desktop/stored_file.h"
#include "models/hub/capabilities.h"
#include "models/hub/catalogue.h"
#include "pipeline/speakers/options.h"
#include "pipeline/style/restyler.h"

namespace earful::desktop {

struct Preferences {
    static constexpr int smallest_captions = 12;
    static constexpr int largest_captions = 64;

    QString model;     ///< A short name or a folder. Empty until one has been chosen.
    QString language;  ///< A code, or empty to detect it.
    bool translate = false;
    bool speakers = true;
    QString hints;
    QString style = "written";
    std::filesystem::path folder;  ///< For transcripts and recordings.
    QString theme = "system";
    QString source = "microphone";
    QString microphone;     ///< A device's name, or empty for the default.
    int caption_size = 22;  ///< In points.
    QString caption_contrast = "high";
    QRect caption_place;
    QSize window_size{1040, 700};
    QString dictation_key = "Ctrl+Alt+Space";  ///< Or "none".
    QString dictation_style = "clean";
    bool dictation_history = false;

    /// Nothing for a model in a folder, which is taken to be able to do anything.
    const Capabilities* capabilities() const;
    /// Empty for the default, which other models help where it fails.
    std::string sole_model() const;
    /// Whether the model would load without the network.
    bool has_model() const;
    /// These leave out what the model cannot do, so that a choice survives trying another model.
    std::string usable_language() const;
    bool can_translate() const;
    bool takes_hints() const;
    /// The replacements, and the terms too if the model takes them for that use.
    std::vector<std::string> usable_hints(Use use) const;
    Style usable_style() const;
    std::optional<SpeakerOptions> speaker_options() const;

    bool operator==(const Preferences&) const = default;
};

/// The preferences, saved at each change.
class Settings : public QObject {
    Q_OBJECT
public:
    Settings();

    const Preferences& operator*() const { return values_; }
    const Preferences* operator->() const { return &values_; }
    const StoredFile& file() const { return file_; }

    /// Takes up what another process has saved.
    void read();

    template <class Value>
    void set(Value Preferences::*member, const std::type_identity_t<Value>& value) {
        if (values_.*member == value) return;
        values_.*member = value;
        save();
        Q_EMIT changed();
    }

Q_SIGNALS:
    void changed();

private:
    void save();

    StoredFile file_;
    Preferences values_;
};

}  // namespace earful::desktop

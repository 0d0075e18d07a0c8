#pragma once

#include <QJsonObject>
#include <QString>
#include <vector>

#include "app/desktop/review/transcript_file.h"
#include "pipeline/transcript/speaker_edits.h"

namespace earful::desktop {

/// Corrections that are kept aside until they are saved, so that they outlast a crash.
struct UnsavedEdits {
    TranscriptFile origin;  ///< As it was when they were made.
    QString text;
    std::vector<SpeakerEdit> speakers;

    static UnsavedEdits from_json(const QJsonObject& stored);
    QJsonObject to_json() const;
};

}  // namespace earful::desktop

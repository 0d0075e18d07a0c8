#include "app/desktop/review/unsaved_edits.h"

#include <QJsonArray>

#include "app/desktop/stored_file.h"
#include "app/desktop/strings.h"

namespace earful::desktop {

UnsavedEdits UnsavedEdits::from_json(const QJsonObject& stored) {
    UnsavedEdits edits{
        {stored_path(stored["transcript"]), stored["fingerprint"].toString().toStdString()},
        stored["text"].toString(),
        {}};
    for (const QJsonArray all = stored["speakers"].toArray(); const QJsonValue one : all) {
        edits.speakers.push_back(
            {one["from"].toString().toStdString(), one["to"].toString().toStdString()});
        if (const QJsonValue time = one["samples"]; time.isArray())
            edits.speakers.back().time = {time[0].toInteger(), time[1].toInteger()};
    }
    return edits;
}

QJsonObject UnsavedEdits::to_json() const {
    QJsonArray all;
    for (const auto& [from, to, time] : speakers) {
        QJsonObject one{{"from", to_qt(from)}, {"to", to_qt(to)}};
        if (time) one["samples"] = QJsonArray{qint64{time->start}, qint64{time->end}};
        all.append(one);
    }
    return {{"transcript", to_stored(origin.opened())},
            {"fingerprint", to_qt(origin.expected())},
            {"text", text},
            {"speakers", all}};
}

}  // namespace earful::desktop

#pragma once

#include <QDBusVariant>
#include <QObject>
#include <optional>

namespace earful::desktop {

class Settings;

/// Keeps the application light or dark, as the settings or else the desktop ask.
class Theme : public QObject {
    Q_OBJECT
public:
    explicit Theme(const Settings& settings);

private:
    Q_SLOT void hear_portal(const QString& group, const QString& key, const QDBusVariant& value);
    void apply();

    const Settings& settings_;
    bool system_is_dark_;  ///< Qt's own guess, until the desktop's portal says.
    std::optional<bool> applied_dark_;
};

}  // namespace earful::desktop

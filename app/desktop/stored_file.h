#pragma once

#include <QJsonObject>
#include <QObject>
#include <QThreadPool>
#include <filesystem>

namespace earful::desktop {

/// Each is the user's "earful" folder of that kind.
std::filesystem::path config_folder();
std::filesystem::path data_folder();
std::filesystem::path cache_folder();

/// A path as JSON, whether or not it is UTF-8.
QJsonValue to_stored(const std::filesystem::path& path);
std::filesystem::path stored_path(const QJsonValue& value);

/// A versioned JSON object that the window keeps between runs. Writes are atomic, in order, and off
/// the window's thread. They are all done when this object has gone.
class StoredFile : public QObject {
    Q_OBJECT
public:
    static constexpr int version = 1;

    explicit StoredFile(std::filesystem::path path);

    /// Empty if there is none. One that is damaged, or from a later release, is set aside.
    QJsonObject read();
    void write(QJsonObject object);
    void remove();

Q_SIGNALS:
    /// Always comes through the event loop.
    void failed(const QString& message);

private:
    void report(const QString& message);

    std::filesystem::path path_;
    QThreadPool writer_;
};

}  // namespace earful::desktop

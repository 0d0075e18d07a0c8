#include "app/desktop/stored_file.h"

#include <QJsonDocument>
#include <QStandardPaths>

#include "app/desktop/strings.h"
#include "support/error.h"
#include "support/platform/file.h"
#include "support/text_file.h"

namespace earful::desktop {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t largest_file = 100'000'000;

fs::path folder_in(QStandardPaths::StandardLocation location) {
    return to_path(QStandardPaths::writableLocation(location)) / "earful";
}

}  // namespace

fs::path config_folder() {
    return folder_in(QStandardPaths::GenericConfigLocation);
}

fs::path data_folder() {
    return folder_in(QStandardPaths::GenericDataLocation);
}

fs::path cache_folder() {
    return folder_in(QStandardPaths::GenericCacheLocation);
}

QJsonValue to_stored(const fs::path& path) {
    return QString::fromLatin1(QByteArray::fromStdString(path.native()).toPercentEncoding("/ "));
}

fs::path stored_path(const QJsonValue& value) {
    return QByteArray::fromPercentEncoding(value.toString().toUtf8()).toStdString();
}

StoredFile::StoredFile(fs::path path) : path_(std::move(path)) {
    writer_.setMaxThreadCount(1);
}

QJsonObject StoredFile::read() {
    std::error_code error;
    if (!fs::exists(path_, error)) return {};
    try {
        const auto bytes = QByteArray::fromStdString(read_text_file(path_, largest_file));
        QJsonObject object = QJsonDocument::fromJson(bytes).object();
        const int found = object.value("version").toInt();
        if (found == version) return object;
        fail("{} is {}", path_.string(), found > version ? "from a later release" : "damaged");
    } catch (const Error& problem) {
        const fs::path backup = backup_path(path_);
        fs::rename(path_, backup, error);
        report(sentence_of(problem.what()) +
               (error ? QString() : " It is kept as " + text_of(backup.filename()) + '.'));
        return {};
    }
}

void StoredFile::write(QJsonObject object) {
    object["version"] = version;
    writer_.clear();  // Only the latest matters.
    writer_.start([this, object = std::move(object)] {
        try {
            create_folder(path_.parent_path());
            write_file_atomically(path_, QJsonDocument(object).toJson().toStdString(),
                                  Audience::owner_only());
        } catch (const Error& error) {
            report(sentence_of(error));
        }
    });
}

void StoredFile::remove() {
    writer_.clear();
    writer_.start([this] {
        std::error_code ignored;
        fs::remove(path_, ignored);
    });
}

void StoredFile::report(const QString& message) {
    QMetaObject::invokeMethod(
        this, [this, message] { Q_EMIT failed(message); }, Qt::QueuedConnection);
}

}  // namespace earful::desktop

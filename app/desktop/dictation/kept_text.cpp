#include "app/desktop/dictation/kept_text.h"

#include <QDateTime>

#include "app/desktop/stored_file.h"
#include "support/platform/file.h"

namespace earful::desktop {

std::filesystem::path dictation_history_file() {
    return data_folder() / "dictations.txt";
}

std::filesystem::path untyped_text_file() {
    return data_folder() / "not-typed.txt";
}

void keep_text(const std::filesystem::path& file, const QString& text) {
    const QString line =
        QDateTime::currentDateTime().toString("yyyy-MM-dd HH:mm  ") + text.trimmed() + '\n';
    create_folder(file.parent_path());
    File(file, File::Mode::append, Audience::owner_only()).write(line.toStdString());
}

}  // namespace earful::desktop

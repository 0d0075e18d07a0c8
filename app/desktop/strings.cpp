#include "app/desktop/strings.h"

#include <QDir>
#include <QRegularExpression>

#include "support/text.h"

namespace earful::desktop {

QString to_qt(std::string_view utf8) {
    return QString::fromUtf8(QByteArrayView(utf8));
}

QString text_of(const std::filesystem::path& path) {
    return to_qt(path.native());
}

std::filesystem::path to_path(const QString& text) {
    return text.toStdString();
}

QString short_text_of(const std::filesystem::path& path) {
    const QString text = to_qt(single_line(path.native()));
    const QString home = QDir::homePath();
    return text.startsWith(home + '/') ? '~' + text.mid(home.size()) : text;
}

QString clock_of(Samples position, int decimals) {
    return to_qt(clock_text(to_seconds(position), decimals));
}

QString count_of(qsizetype count, const QString& noun) {
    return QString::number(count) + ' ' + noun + (count == 1 ? "" : "s");
}

QString sentence_of(const Error& error) {
    return sentence_of(error.message([](const Remedy& remedy) -> std::string {
        if (remedy.option == Option::device) return "choose another microphone";
        if (remedy.option == Option::language) return "choose another language in Settings";
        if (remedy.option != Option::model) return "";  // The window has no such control.
        const bool is_named = remedy.action == Remedy::Action::set;
        return fmt::format("choose {} in Settings", is_named ? remedy.value : "another model");
    }));
}

QString sentence_of(std::string_view message) {
    static const QRegularExpression starts_with_a_word("^[a-z]+ ");

    QString text = to_qt(single_line(message));
    if (text.contains(starts_with_a_word)) text[0] = text[0].toUpper();
    return text.endsWith('.') ? text : text + '.';
}

}  // namespace earful::desktop

#include "app/desktop/review/export_button.h"

#include <QMenu>

#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"

namespace earful::desktop {

QPushButton* make_export_button(const std::function<void(const TranscriptFormat&)>& chosen) {
    const QMap<QString, QString> titles{{"txt", "&Text"},
                                        {"json", "&Earful transcript"},
                                        {"srt", "&SubRip subtitles"},
                                        {"vtt", "&WebVTT subtitles"},
                                        {"tsv", "Ta&ble"},
                                        {"docx", "Word &document"},
                                        {"md", "&Markdown"},
                                        {"html", "Web &page, with the sound"},
                                        {"timed.txt", "Text with t&imes"}};
    auto* menu = new QMenu;
    for (const TranscriptFormat& format : transcript_formats()) {
        const QString name = to_qt(format.name);
        menu->addAction(titles.value(name, name) + " (." + name + ')', menu,
                        [chosen, &format] { chosen(format); });
    }
    return make_menu_button("Export…", menu);
}

}  // namespace earful::desktop

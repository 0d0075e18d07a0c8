#pragma once

#include <QTabWidget>

#include "app/desktop/text/text_tab.h"

namespace earful::desktop {

/// Beside the transcript: questions, names and redaction.
class TextPanel : public QTabWidget {
    Q_OBJECT
public:
    explicit TextPanel(const std::function<Subject()>& subject);

    void forget();

Q_SIGNALS:
    void chosen(earful::Interval time);

private:
    std::array<TextTab*, 2> tabs_;
};

}  // namespace earful::desktop

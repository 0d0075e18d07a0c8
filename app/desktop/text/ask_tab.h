#pragma once

#include "app/desktop/text/text_tab.h"

// The tab that answers questions about the open transcript.
namespace earful::desktop {

class AskTab : public TextTab {
public:
    explicit AskTab(std::function<Subject()> subject);

private:
    void ask(const QString& question);
};

}  // namespace earful::desktop

#include "app/desktop/text/text_panel.h"

#include <QTabBar>

#include "app/desktop/text/ask_tab.h"
#include "app/desktop/text/names_tab.h"

namespace earful::desktop {

TextPanel::TextPanel(const std::function<Subject()>& subject)
    : tabs_{new AskTab(subject), new NamesTab(subject)} {
    setAccessibleName("Side panel");
    setDocumentMode(true);
    tabBar()->setDrawBase(false);
    addTab(tabs_[0], "Ask");
    addTab(tabs_[1], "Names and redaction");
    setFixedWidth(std::max(300, minimumSizeHint().width()));
    for (TextTab* tab : tabs_)
        connect(&tab->results(), &ResultList::chosen, this, &TextPanel::chosen);
}

void TextPanel::forget() {
    for (TextTab* tab : tabs_) tab->forget();
}

}  // namespace earful::desktop

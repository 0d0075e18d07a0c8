#pragma once

#include "app/desktop/text/text_tab.h"
#include "pipeline/text/marks.h"

class QCheckBox;
class QLineEdit;
class QPushButton;

namespace earful::desktop {

/// Lists names and contacts, and redacts those that stay ticked.
class NamesTab : public TextTab {
public:
    explicit NamesTab(std::function<Subject()> subject);

    void forget() override;

private:
    void find_names();
    void redact(const std::filesystem::path& folder);

    std::vector<std::pair<QCheckBox*, std::string>> labels_;
    QLineEdit* terms_;
    QCheckBox* beeps_;
    QPushButton* redact_;
    // Of the listed results.
    std::vector<Mark> marks_;
    RedactionRequest listed_;
};

}  // namespace earful::desktop

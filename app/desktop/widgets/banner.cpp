#include "app/desktop/widgets/banner.h"

#include <QAccessible>

#include "app/desktop/strings.h"
#include "app/desktop/widgets/dialogs.h"

namespace earful::desktop {

Banner::Banner()
    : message_(make_paragraph({}, "")), offer_(make_button({}, [this] {
          hide();
          const Action action = action_;  // It may tell of something else.
          action();
      })) {
    setObjectName("banner");
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QToolButton* dismiss = make_tool(Symbol::close, "Dismiss", [this] { hide(); });
    dismiss->setProperty("framed", false);
    dismiss->setAutoRaise(true);
    QHBoxLayout* row = make_row({message_, offer_, dismiss});
    row->setStretch(0, 1);
    row->setContentsMargins(12, 6, 6, 6);
    setLayout(row);
    hide();
}

void Banner::tell(const QString& message, const QString& offer, Action action) {
    message_->setText(message);
    offer_->setText(offer);
    offer_->setVisible(!offer.isEmpty());
    action_ = std::move(action);
    set_tone(this, "");
    show();
    QAccessibleEvent alert(message_, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void Banner::warn(const QString& message) {
    if (message.isEmpty()) return;
    tell(message);
    set_tone(this, "danger");
}

void Banner::tell_with(const QString& warnings, const QString& message, const QString& offer,
                       Action action) {
    tell((message + ' ' + warnings).trimmed(), offer, std::move(action));
    if (!warnings.isEmpty()) set_tone(this, "danger");
}

void Banner::tell_of_export(const std::filesystem::path& path, const QString& error,
                            const QString& warnings, const QString& notices) {
    if (!error.isEmpty()) return warn(error);
    tell_with(warnings, ("Exported to " + short_text_of(path) + ". " + notices).trimmed(), "Show",
              [path] { show_in_file_manager(path.parent_path()); });
}

}  // namespace earful::desktop

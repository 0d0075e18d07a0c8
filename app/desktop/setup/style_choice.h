#pragma once

#include <QComboBox>

#include "app/desktop/settings.h"
#include "app/desktop/widgets/controls.h"

namespace earful::desktop {

inline QComboBox* make_style_choice(const QString& name, Settings& settings,
                                    QString Preferences::*member) {
    QComboBox* choice =
        make_choice(name,
                    {{"As people write: 2021, $5, Mr.", "written"},
                     {"As people write, without fillers and stutters", "clean"},
                     {"Every word as it is spoken", "verbatim"}},
                    [&settings, member](const QString& style) { settings.set(member, style); });
    show_choice(choice, (*settings).*member);
    return choice;
}

}  // namespace earful::desktop

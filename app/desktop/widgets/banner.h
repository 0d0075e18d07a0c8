#pragma once

#include <filesystem>

#include "app/desktop/widgets/controls.h"

namespace earful::desktop {

/// A message that stays until it is dismissed or replaced, and blocks nothing. Screen readers are
/// alerted to it.
class Banner : public QFrame {
public:
    Banner();

    /// With an `offer`, it has a button of that name.
    void tell(const QString& message, const QString& offer = {}, Action action = {});
    /// Does nothing if the message is empty.
    void warn(const QString& message);
    /// Tells that something is done, or warns if there are `warnings` to add.
    void tell_with(const QString& warnings, const QString& message, const QString& offer = {},
                   Action action = {});
    /// Offers to show what was written, unless there is an error.
    void tell_of_export(const std::filesystem::path& path, const QString& error,
                        const QString& warnings = {}, const QString& notices = {});

private:
    QLabel* message_;
    QPushButton* offer_;
    Action action_;
};

}  // namespace earful::desktop

#pragma once

#include <QLocalServer>
#include <QLockFile>

#include "app/desktop/widgets/dialogs.h"

namespace earful::desktop {

/// Keeps a user to one window, so that two never share the queue or a recording.
class SingleInstance {
public:
    SingleInstance();

    enum class Role : std::uint8_t { first, handed_over, locked_out };

    /// If another is running, it is given `paths`.
    Role take_role(const Paths& paths);
    /// For the first: `asked` hears the paths of each later start.
    void listen(std::function<void(const Paths&)> asked);
    void stop_listening() { server_.close(); }

private:
    QLockFile lock_;
    QString socket_;
    QLocalServer server_;
};

}  // namespace earful::desktop

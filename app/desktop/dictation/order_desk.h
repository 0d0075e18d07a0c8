#pragma once

#include <QLocalServer>

#include "support/platform/file.h"

namespace earful::desktop {

class Dictation;

/// Takes the orders of `earful dictate`, from this user's programs only.
class OrderDesk {
public:
    /// Throws Error if dictation is running already.
    OrderDesk();

    /// Orders wait until this is called. `dictation` must outlive the event loop.
    void serve(Dictation& dictation);

private:
    File lock_;
    QLocalServer server_;
};

}  // namespace earful::desktop

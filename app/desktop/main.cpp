
#include <QApplication>
#include <QSocketNotifier>
#include <iostream>
#include <span>

#include "app/desktop/look/icons.h"
#include "app/desktop/look/theme.h"
#include "app/desktop/main_window.h"
#include "app/desktop/resident.h"
#include "app/desktop/settings.h"
#include "app/desktop/single_instance.h"
#include "app/desktop/work.h"
#include "audio/capture/devices.h"
#include "support/platform/machine.h"
#include "support/platform/signals.h"

namespace earful::desktop {
namespace {

constexpr const char* platform_variable = "QT_QPA_PLATFORM";
constexpr const char* usage =
    "Usage: earful-desktop [FILE or FOLDER...]\n\n"
    "Opens Earful's window. Audio, video and folders join the queue, and a transcript opens for "
    "review.\n";

/// Ends without a question, as at a logout. Unsaved edits come back at the next start.
void quit_on_signals() {
    survive_file_size_limit();
    QObject::connect(new QSocketNotifier(watch_for_any_stop(), QSocketNotifier::Read, qApp),
                     &QSocketNotifier::activated, [] { QApplication::exit(); });
}

int run(const Paths& paths) {
    SingleInstance instance;
    const auto role = instance.take_role(paths);
    if (role == SingleInstance::Role::handed_over) return 0;
    if (role == SingleInstance::Role::locked_out) {
        std::cerr << "earful-desktop: another is running, and does not answer; close it first\n";
        return 1;
    }
    quit_on_signals();
    {
        Settings settings;
        const Theme theme(settings);
        MainWindow window(settings);
        instance.listen([&window](const Paths& more) {
            window.setWindowState(window.windowState() & ~Qt::WindowMinimized);
            window.raise();
            window.activateWindow();
            window.open(more);
        });
        window.show();
        window.open(paths);
        QApplication::exec();
        instance.stop_listening();
    }
    Work::wait_for_all();
    return 0;
}

}  // namespace
}  // namespace earful::desktop

int main(int count, char** arguments) {
    using namespace earful::desktop;
    earful::keep_large_blocks_off_the_heap();
    const std::string_view first = count > 1 ? arguments[1] : "";
    if (first == "--help" || first == "-h" || first == "--version") {
        std::cout << (first == "--version" ? "earful-desktop " EARFUL_VERSION "\n" : usage);
        return 0;
    }
    const bool is_resident = first == resident_flag;
    if (is_resident && qEnvironmentVariableIsEmpty("DISPLAY") &&
        qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
        std::cerr
            << "earful: error: there is no desktop to type on; run this in a graphical session\n";
        return 1;
    }
    // XWayland lets a program without the focus place its indicator and copy text.
    const bool prefers_x11 = is_resident && !qEnvironmentVariableIsEmpty("DISPLAY") &&
                             !qEnvironmentVariableIsSet(platform_variable);
    if (prefers_x11) qputenv(platform_variable, "xcb;wayland");
    const QApplication application(count, arguments);  // It takes its own options out.
    if (prefers_x11) qunsetenv(platform_variable);
    earful::silence_libraries();  // Not sooner: Qt says there why it has no display.
    QApplication::setApplicationName("Earful");
    QApplication::setApplicationVersion(EARFUL_VERSION);
    QApplication::setDesktopFileName("earful");
    QApplication::setWindowIcon(application_icon());
    if (is_resident) {
        quit_on_signals();
        return run_resident();
    }
    Paths paths;
    for (const char* argument : std::span(arguments + 1, arguments + count)) {
        std::error_code ignored;
        if (*argument != '\0')
            paths.push_back(std::filesystem::absolute(argument, ignored).lexically_normal());
    }
    return run(paths);
}

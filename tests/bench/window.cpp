// The real window, with what the benchmarks need to see of it.
//
//   earful-window live         starts, and prints each event once it has been painted
//   earful-window review FILE  prints how long the window takes over what a reviewer does

#include <QApplication>
#include <QElapsedTimer>
#include <QKeyEvent>
#include <QScrollBar>
#include <QTimer>
#include <atomic>
#include <csignal>
#include <iostream>

#include "app/desktop/live/live_page.h"
#include "app/desktop/look/theme.h"
#include "app/desktop/main_window.h"
#include "app/desktop/review/transcript_editor.h"
#include "app/desktop/settings.h"
#include "audio/capture/devices.h"
#include "pipeline/transcript/formats/json.h"
#include "support/platform/machine.h"

namespace earful::desktop {
namespace {

std::atomic<bool>& interrupted() {
    static constinit std::atomic<bool> flag = false;
    return flag;
}

void press(QWidget& widget, Qt::Key key, const QString& text = {}) {
    QKeyEvent event(QEvent::KeyPress, key, Qt::NoModifier, text);
    QApplication::sendEvent(&widget, &event);
}

void listen(MainWindow& window) {
    auto* page = window.findChild<LivePage*>();
    QObject::connect(&page->run(), &LiveRun::heard, &window, [&window](const LiveEvent& event) {
        // The paint that the event asked for is already waiting, and comes first.
        QTimer::singleShot(0, &window, [event] {
            QApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
            std::cout << to_json(event) << std::flush;
        });
    });
    QObject::connect(&page->run(), &LiveRun::ended, &window,
                     [] { QTimer::singleShot(100, [] { QApplication::exit(); }); });
    static_cast<void>(std::signal(SIGINT, [](int) { interrupted() = true; }));
    QTimer watch;
    QObject::connect(&watch, &QTimer::timeout, [page] {
        if (interrupted().exchange(false)) page->toggle();
    });
    watch.start(100);
    page->toggle();
    QApplication::exec();
}

/// Each round includes its painting.
void time_rounds(const char* name, int rounds, const std::function<void(int)>& action) {
    std::vector<double> times;
    for (int round = 0; round < rounds; ++round) {
        QElapsedTimer timer;
        timer.start();
        action(round);
        QApplication::processEvents();
        times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    std::ranges::sort(times);
    std::cout << QString("| %1 | %2 | %3 |\n")
                     .arg(name)
                     .arg(times[times.size() / 2], 0, 'f', 1)
                     .arg(times.back(), 0, 'f', 1)
                     .toStdString();
}

void review(MainWindow& window, const char* path) {
    auto* editor = window.findChild<TranscriptEditor*>();
    time_rounds("Showing it", 1, [&](int) {
        window.open({path});
        while (editor->document()->isEmpty())
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    });
    const Samples duration = editor->original().duration;
    editor->moveCursor(QTextCursor::End);
    time_rounds("A key", 200,
                [&](int round) { press(*editor, Qt::Key_A, round % 5 == 0 ? " " : "a"); });
    time_rounds("An undo", 20,
                [&](int round) { round % 2 == 0 ? editor->undo() : editor->redo(); });
    time_rounds("A page up", 100, [&](int) { press(*editor, Qt::Key_PageUp); });
    time_rounds("A search", 30,
                [&](int round) { editor->set_search(QString("the").left(1 + round % 3)); });
    time_rounds("A jump in the audio", 100,
                [&](int round) { editor->show_moment(duration * round / 100); });
    time_rounds("A resize", 30, [&](int round) { window.resize(900 + 5 * round, 700); });
}

}  // namespace
}  // namespace earful::desktop

int main(int count, char** arguments) {
    using namespace earful::desktop;
    earful::keep_large_blocks_off_the_heap();
    const QApplication application(count, arguments);
    earful::silence_libraries();
    {
        Settings settings;
        const Theme theme(settings);
        MainWindow window(settings);
        window.show();
        if (count > 2) {
            review(window, arguments[2]);
        } else {
            listen(window);
        }
    }
    Work::wait_for_all();
}

#include "app/desktop/dictation/typist.h"

#include <QDBusConnection>
#include <QThread>

#include "app/desktop/dictation/talk_key.h"
#include "app/desktop/strings.h"
#include "support/text.h"

namespace earful::desktop {
namespace {

constexpr int milliseconds_until_tidying = 10'000;

/// For GNOME and KDE. They look each character up in the user's layout, and drop any that it lacks.
class PortalKeyboard final : public screen::Keyboard {
public:
    explicit PortalKeyboard(const QDBusMessage& call) : call_(call) {}

    void type(std::u32string_view& text, const Cancellation& cancellation) override {
        const std::u32string known = screen::characters_on_wayland_keys();
        if (const auto at = text.find_first_not_of(known); at != std::u32string_view::npos)
            fail(R"(this desktop types only what your keyboard's layouts have, and they lack "{}")",
                 utf8_of(text[at]));
        // Nothing tells here whether the shortcut's Ctrl or Alt is still down.
        constexpr unsigned long milliseconds_to_let_go = 300;
        QThread::msleep(milliseconds_to_let_go);
        for (; !text.empty(); text.remove_prefix(1)) {
            cancellation.throw_if_requested();
            for (const unsigned is_down : {1U, 0U}) {
                auto call = QDBusMessage::createMethodCall(call_.service(), call_.path(),
                                                           call_.interface(), call_.member());
                call.setArguments({call_.arguments().front(), QVariantMap(),
                                   static_cast<int>(screen::keysym_of(text.front())), is_down});
                if (QDBusConnection::sessionBus().call(call).type() != QDBusMessage::ReplyMessage)
                    fail("the desktop no longer lets Earful type; allow it when it asks");
            }
        }
    }

private:
    QDBusMessage call_;  ///< Only a pattern, since copies of a message share their arguments.
};

}  // namespace

Typist::Typist() : leave_(data_folder() / "portal.json") {
    worker_.setMaxThreadCount(1);
    quiet_.setSingleShot(true);
    connect(&quiet_, &QTimer::timeout, this, &Typist::tidy);
    open();
}

Typist::~Typist() {
    cancel();
    if (quiet_.isActive()) tidy();
    worker_.waitForDone();
}

void Typist::open() {
    if (is_asking_) return;
    lack_ = outcome_of([this] {
                keyboard_ =
                    is_on_wayland() ? screen::open_wayland_keyboard() : screen::open_x11_keyboard();
            }).error;
    if (!keyboard_ && lack_.isEmpty()) ask_portal();
}

void Typist::ask_portal() {
    static constexpr unsigned keyboard_device = 1;
    static constexpr unsigned until_revoked = 2;
    is_asking_ = true;
    lack_ = "The desktop does not let Earful type; allow remote control when it asks.";
    portal_ = std::make_unique<PortalSession>("RemoteDesktop");
    const auto started = [this](const PortalSession::Results& results) {
        is_asking_ = false;
        if (!results || (results->value("devices").toUInt() & keyboard_device) == 0) return;
        keyboard_ = std::make_shared<PortalKeyboard>(portal_->call_of("NotifyKeyboardKeysym"));
        leave_.write({{"restore_token", results->value("restore_token").toString()}});
    };
    const auto selected = [this, started](const PortalSession::Results& results) {
        results ? portal_->request("Start", {QString("")}, {}, started) : started(results);
    };
    portal_->create([this, selected](const PortalSession::Results& results) {
        if (!results) lack_ = "This desktop has no way for a program to type.";
        QVariantMap options{{"types", keyboard_device}, {"persist_mode", until_revoked}};
        if (const QString token = leave_.read().value("restore_token").toString(); !token.isEmpty())
            options["restore_token"] = token;
        results ? portal_->request("SelectDevices", {}, options, selected) : selected(results);
    });
}

void Typist::type(const QString& text,
                  std::function<void(const Work::Outcome&, const QString& rest)> then) {
    quiet_.start(milliseconds_until_tidying);
    cancellation_ = std::make_shared<Cancellation>();
    worker_.start([this, all = text.toStdU32String(), then = std::move(then), keyboard = keyboard_,
                   lack = lack_, cancellation = cancellation_] {
        std::u32string_view left = all;
        const Work::Outcome outcome = keyboard
                                          ? outcome_of([&] { keyboard->type(left, *cancellation); })
                                          : Work::Outcome{false, lack};
        const auto report = [this, then, outcome,
                             rest = QString::fromStdU32String(std::u32string(left))] {
            quiet_.start(milliseconds_until_tidying);
            if (!outcome.error.isEmpty() && is_on_wayland()) {
                keyboard_.reset();
                open();
            }
            then(outcome, rest);
        };
        QMetaObject::invokeMethod(this, report, Qt::QueuedConnection);
    });
}

void Typist::tidy() {
    if (keyboard_) worker_.start([keyboard = keyboard_] { outcome_of([&] { keyboard->tidy(); }); });
}

}  // namespace earful::desktop

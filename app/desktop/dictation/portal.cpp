#include "app/desktop/dictation/portal.h"

#include <QDBusArgument>
#include <QDBusConnection>
#include <QDBusPendingCallWatcher>

#include "app/desktop/portal_names.h"

namespace earful::desktop {
namespace {

QString fresh_token() {
    static unsigned count = 0;
    return "earful" + QString::number(++count);
}

}  // namespace

PortalSession::PortalSession(const QString& interface)
    : interface_("org.freedesktop.portal." + interface) {
    // A response may come before the call that it answers has returned its path.
    QDBusConnection::sessionBus().connect(portal_service, {}, "org.freedesktop.portal.Request",
                                          "Response", this, SLOT(hear_response(QDBusMessage)));
}

PortalSession::~PortalSession() {
    if (!session_.isEmpty())
        QDBusConnection::sessionBus().send(QDBusMessage::createMethodCall(
            portal_service, session_, "org.freedesktop.portal.Session", "Close"));
}

void PortalSession::create(std::function<void(const Results&)> then) {
    send(QDBusMessage::createMethodCall(portal_service, portal_object, interface_, "CreateSession"),
         {{"session_handle_token", fresh_token()}},
         [this, then = std::move(then)](const Results& results) {
             if (results) session_ = results->value("session_handle").toString();
             then(results);
         });
}

void PortalSession::request(const QString& method, QVariantList arguments, QVariantMap options,
                            std::function<void(const Results&)> then) {
    QDBusMessage call = call_of(method);
    call.setArguments(call.arguments() + std::move(arguments));
    send(call, std::move(options), std::move(then));
}

QDBusMessage PortalSession::call_of(const QString& method) const {
    return QDBusMessage::createMethodCall(portal_service, portal_object, interface_, method)
           << QVariant::fromValue(QDBusObjectPath(session_));
}

void PortalSession::listen(const QString& signal, QObject* receiver, const char* slot) const {
    QDBusConnection::sessionBus().connect(portal_service, portal_object, interface_, signal,
                                          receiver, slot);
}

bool PortalSession::is_named_in(const QDBusMessage& signal) const {
    return signal.arguments().value(0).value<QDBusObjectPath>().path() == session_;
}

void PortalSession::send(QDBusMessage call, QVariantMap options,
                         std::function<void(const Results&)> then) {
    options["handle_token"] = token_ = fresh_token();
    then_ = std::move(then);
    auto* watcher =
        new QDBusPendingCallWatcher(QDBusConnection::sessionBus().asyncCall(call << options), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher] {
        watcher->deleteLater();
        if (watcher->isError() && then_) std::exchange(then_, {})(std::nullopt);
    });
}

void PortalSession::hear_response(const QDBusMessage& response) {
    if (!then_ || !response.path().endsWith('/' + token_)) return;
    const QVariantList parts = response.arguments();
    std::exchange(then_, {})(parts.value(0).toUInt() == 0
                                 ? Results(qdbus_cast<QVariantMap>(parts.value(1)))
                                 : std::nullopt);
}

}  // namespace earful::desktop

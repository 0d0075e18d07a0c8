#pragma once

#include <QDBusMessage>
#include <QDBusObjectPath>
#include <QObject>
#include <QVariantMap>
#include <functional>
#include <optional>

namespace earful::desktop {

/// A session with one interface of the desktop's portal, which may ask the user before it agrees.
class PortalSession : public QObject {
    Q_OBJECT
public:
    /// Nothing if there is no such portal, or it or the user refused.
    using Results = std::optional<QVariantMap>;

    /// `interface` is such as "RemoteDesktop".
    explicit PortalSession(const QString& interface);
    ~PortalSession() override;

    // One of these at a time. `then` comes through the event loop.
    void create(std::function<void(const Results&)> then);
    /// The session goes before `arguments`, and `options` after them.
    void request(const QString& method, QVariantList arguments, QVariantMap options,
                 std::function<void(const Results&)> then);

    /// A call to fill in, with the session as its first argument.
    QDBusMessage call_of(const QString& method) const;
    /// Connects a signal of the interface to a slot that takes a QDBusMessage.
    void listen(const QString& signal, QObject* receiver, const char* slot) const;
    bool is_named_in(const QDBusMessage& signal) const;

private:
    void send(QDBusMessage call, QVariantMap options, std::function<void(const Results&)> then);
    Q_SLOT void hear_response(const QDBusMessage& response);

    QString interface_;
    QString session_;
    QString token_;  ///< Ends the path of the request that is awaited.
    std::function<void(const Results&)> then_;
};

}  // namespace earful::desktop

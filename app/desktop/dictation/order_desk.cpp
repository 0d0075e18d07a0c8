#include "app/desktop/dictation/order_desk.h"

#include <QLocalSocket>
#include <QPointer>

#include "app/desktop/dictation/dictation.h"
#include "app/desktop/strings.h"
#include "support/platform/resident.h"

namespace earful::desktop {
namespace {

constexpr qint64 longest_order = 64;

File take_lock() {
    const std::filesystem::path socket = dictation::socket_path();
    create_folder(socket.parent_path());
    File lock(socket.string() + ".lock", File::Mode::update, Audience::owner_only());
    if (!lock.try_lock()) fail("dictation is running already; end it with `earful dictate quit`");
    return lock;
}

void take_order(QLocalSocket* socket, Dictation& dictation) {
    const auto answer = [client = QPointer(socket)](bool is_done, const QString& text) {
        if (!client) return;
        client->write(
            ((is_done ? dictation::success_mark : dictation::failure_mark) + text).toUtf8());
        client->flush();
        client->disconnectFromServer();
    };
    const auto& names = dictation::order_names;
    const auto* found = std::ranges::find(names, socket->readAll().trimmed().toStdString());
    if (found == names.end())
        return answer(false, "dictation does not know that order; start it again");
    dictation.obey(static_cast<dictation::Order>(found - names.begin()), answer);
}

}  // namespace

OrderDesk::OrderDesk() : lock_(take_lock()) {
    const QString name = text_of(dictation::socket_path());
    QLocalServer::removeServer(name);
    server_.setSocketOptions(QLocalServer::UserAccessOption);
    if (!server_.listen(name))
        fail("cannot listen at {}; set XDG_RUNTIME_DIR to a folder of your own, with a short name",
             name.toStdString());
}

void OrderDesk::serve(Dictation& dictation) {
    QObject::connect(&server_, &QLocalServer::newConnection, &dictation, [this, &dictation] {
        QLocalSocket* socket = server_.nextPendingConnection();
        QObject::connect(socket, &QLocalSocket::disconnected, socket, &QObject::deleteLater);
        if (!is_own_user_at(static_cast<int>(socket->socketDescriptor()))) return socket->abort();
        socket->setReadBufferSize(longest_order);
        QObject::connect(socket, &QLocalSocket::readyRead, &dictation, [socket, &dictation] {
            if (socket->canReadLine() || socket->bytesAvailable() >= longest_order)
                take_order(socket, dictation);
        });
    });
}

}  // namespace earful::desktop

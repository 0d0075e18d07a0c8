#include "app/desktop/single_instance.h"

#include <QDeadlineTimer>
#include <QLocalSocket>
#include <QStandardPaths>
#include <QThread>

#include "app/desktop/stored_file.h"
#include "app/desktop/strings.h"
#include "support/fingerprint.h"
#include "support/text.h"

namespace earful::desktop {

SingleInstance::SingleInstance()
    : lock_(text_of(data_folder() / "lock")),
      socket_(QStandardPaths::writableLocation(QStandardPaths::RuntimeLocation) + "/earful-" +
              to_qt(fingerprint_of(data_folder().string())).left(12)) {
    std::error_code ignored;
    std::filesystem::create_directories(data_folder(), ignored);
    lock_.setStaleLockTime(0);  // It is stale only when its process has gone.
}

SingleInstance::Role SingleInstance::take_role(const Paths& paths) {
    constexpr int patience = 15'000;  // In milliseconds. The other may be starting, or finishing.
    for (const QDeadlineTimer deadline(patience); !deadline.hasExpired(); QThread::msleep(100)) {
        if (lock_.tryLock(0) || lock_.error() != QLockFile::LockFailedError) return Role::first;
        QLocalSocket socket;
        socket.connectToServer(socket_);
        if (!socket.waitForConnected(1000)) continue;
        for (const auto& path : paths)
            socket.write(QByteArray::fromStdString(path.string() + '\0'));
        while (socket.bytesToWrite() > 0 && socket.waitForBytesWritten(patience)) {
        }
        return Role::handed_over;
    }
    return Role::locked_out;
}

void SingleInstance::listen(std::function<void(const Paths&)> asked) {
    QLocalServer::removeServer(socket_);
    server_.listen(socket_);
    QObject::connect(&server_, &QLocalServer::newConnection, [this, asked = std::move(asked)] {
        QLocalSocket* socket = server_.nextPendingConnection();
        QObject::connect(socket, &QLocalSocket::readChannelFinished, [socket, asked] {
            const auto names = split(socket->readAll().toStdString(), '\0');
            socket->deleteLater();
            asked({names.begin(), names.end()});
        });
    });
}

}  // namespace earful::desktop

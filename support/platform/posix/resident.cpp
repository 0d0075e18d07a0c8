#include "support/platform/resident.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "support/cancellation.h"
#include "support/error.h"
#include "support/platform/file.h"
#include "support/platform/shared_library.h"

namespace earful {

bool is_own_user_at(int socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == ::geteuid();
}

std::optional<std::string> ask_resident(const std::filesystem::path& socket,
                                        std::string_view line) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    if (socket.native().size() >= sizeof address.sun_path)
        fail("{} is too long a name for a socket; set XDG_RUNTIME_DIR to a shorter one",
             socket.string());
    socket.native().copy(address.sun_path, sizeof address.sun_path);
    const int descriptor = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0) return std::nullopt;
    const auto close = [](const int* open) { ::close(*open); };
    const std::unique_ptr<const int, decltype(close)> closer(&descriptor);
    if (::connect(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        return std::nullopt;
    if (!is_own_user_at(descriptor))
        fail("{} is another user's; set XDG_RUNTIME_DIR to a folder of your own", socket.string());

    const std::string request = std::string(line) + '\n';
    ::send(descriptor, request.data(), request.size(), MSG_NOSIGNAL);
    std::string reply;
    std::array<char, 4096> piece{};
    while (const ssize_t got = ::read(descriptor, piece.data(), piece.size())) {
        if (got < 0 && errno == EINTR) throw Cancelled();
        if (got < 0) break;
        reply.append(piece.data(), static_cast<std::size_t>(got));
    }
    return reply;
}

void become_program(const std::string& name, const std::vector<std::string>& arguments,
                    const std::map<std::string, std::string>& variables) {
    for (const auto& [key, value] : variables) ::setenv(key.c_str(), value.c_str(), 1);
    const std::filesystem::path beside = folder_of_own_code() / name;
    std::vector<std::string> words = arguments;
    words.insert(words.begin(), is_file(beside) ? beside.string() : name);
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
    ::execvp(words.front().c_str(), pointers.data());
}

}  // namespace earful

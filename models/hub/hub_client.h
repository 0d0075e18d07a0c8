#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "models/hub/catalogue.h"
#include "models/hub/http.h"
#include "models/hub/hub_cache.h"
#include "support/observer.h"
#include "support/platform/file.h"

namespace earful {

/// From now on, a download that any other thread would start fails with an Error.
void keep_downloads_to_this_thread();

/// Downloads one repository's files into the cache. Other processes may do the same at once.
/// A file appears under its name only when its size and hash are right; what arrived of a broken
/// download is kept aside, and the next one resumes from it.
class HubClient {
public:
    /// If `pinned` is not null, the repository is that one file, on ModelScope.
    HubClient(std::string repository, const PinnedFile* pinned, HubCache& cache, Observer& observer,
              const Cancellation& cancellation);

    /// Moves a cache that has a commit to the Hub's latest, which it learns by asking for `name`.
    /// Offline, it does nothing. The caller saves the commit once it has what it needs of it.
    void follow_main(const std::string& name);
    /// Nothing if the repository has no such file.
    std::optional<std::filesystem::path> download(const std::string& name);

private:
    struct RemoteFile {
        std::string name;
        std::string hash;
        std::uint64_t size = 0;
    };

    const char* endpoint_variable() const;
    std::string url_of(const std::string& name, const std::string& revision) const;
    /// Adds the token if, and only if, the request goes to the Hub itself.
    HttpResponse send(HttpRequest request);
    /// Tries again when the server says that it is busy.
    HttpResponse head(const std::string& url);
    void back_off(const HttpResponse& response, int failures) const;
    /// The last answer in a chain of redirections, with the Hub's own headers from all of them.
    HttpResponse look_up(const std::string& name, const std::string& revision);
    /// A cache without a commit gets the one that answered.
    std::optional<RemoteFile> describe(const std::string& name);
    File lock(const RemoteFile& remote) const;
    void fetch_blob(const RemoteFile& remote);
    void complete(const RemoteFile& remote, const File& partial);
    HttpResponse append_rest(const RemoteFile& remote, const File& partial);
    void wait(int milliseconds) const;
    [[noreturn]] void fail_response(const std::string& name, const HttpResponse& response) const;

    std::string repository_;
    const PinnedFile* pinned_;
    HubCache& cache_;
    Observer& observer_;
    const Cancellation& cancellation_;
    std::string endpoint_;
    std::string token_;
    bool token_was_refused_ = false;
    HttpClient http_;
};

}  // namespace earful

#include "models/hub/hub_client.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <fstream>
#include <thread>

#include "models/hub/content_hash.h"
#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/user_folders.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

constexpr int most_redirects = 10;
constexpr int tries_without_progress = 3;
constexpr int first_retry_ms = 250;
/// The Hub's limits start afresh every five minutes.
constexpr std::uint64_t longest_wait_seconds = 330;
/// Gates, configurations and tokenizers are no larger.
constexpr std::uint64_t largest_carried_file = 16U << 20U;

std::optional<std::uint64_t> whole_number(std::string_view text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end()) return std::nullopt;
    return value;
}

long patience_from(const char* variable, std::uint64_t usual_seconds) {
    const auto seconds = whole_number(environment(variable).value_or("")).value_or(usual_seconds);
    return static_cast<long>(std::clamp<std::uint64_t>(seconds, 1, 3600));
}

bool is_set(const char* variable) {
    const std::string value = ascii_lowercase(environment(variable).value_or(""));
    return value == "1" || value == "true" || value == "yes" || value == "on";
}

std::atomic<bool> are_downloads_kept = false;
thread_local bool keeps_downloads = false;

const char* offline_variable() {
    return environment("HF_HUB_OFFLINE") ? "HF_HUB_OFFLINE" : "TRANSFORMERS_OFFLINE";
}

std::string read_endpoint(const char* variable, const char* usual) {
    std::string endpoint = environment(variable).value_or(usual);
    while (endpoint.ends_with('/')) endpoint.pop_back();
    return endpoint;
}

/// HF_TOKEN, or what `hf auth login` stored.
std::string read_token() {
    if (is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return "";
    std::string token(
        trim(environment("HF_TOKEN").value_or(environment("HUGGING_FACE_HUB_TOKEN").value_or(""))));
    if (token.empty()) {
        const auto path = path_variable("HF_TOKEN_PATH");
        std::ifstream(path ? *path : hugging_face_home() / "token") >> token;
    }
    if (std::ranges::any_of(token, [](char c) { return c <= ' ' || c > '~'; })) {
        fail("the Hugging Face token holds spaces or control characters; set HF_TOKEN again");
    }
    return token;
}

std::string hash_in(std::string_view etag) {
    if (etag.starts_with("W/")) etag.remove_prefix(2);
    if (etag.size() >= 2 && etag.front() == '"') etag = etag.substr(1, etag.size() - 2);
    return ascii_lowercase(etag);
}

bool is_busy(const HttpResponse& response) {
    return response.status == 429 || response.status >= 500;
}

/// How many seconds the server asked for, in Retry-After or as in `RateLimit: "api";r=0;t=55`.
std::uint64_t wait_asked_by(const HttpResponse& response) {
    static const Pattern reset(R"(r\s*=\s*0\s*;\s*t\s*=\s*\K[0-9]{1,9})");
    const std::string limit = valid_utf8(response.header("ratelimit"));
    const auto found = reset.find_all(limit);
    if (response.status == 429 && !found.empty())
        return whole_number(found.front().in(limit)).value_or(0);
    return is_busy(response) ? static_cast<std::uint64_t>(response.retry_after) : 0;
}

}  // namespace

HubClient::HubClient(std::string repository, const PinnedFile* pinned, HubCache& cache,
                     Observer& observer, const Cancellation& cancellation)
    : repository_(std::move(repository)),
      pinned_(pinned),
      cache_(cache),
      observer_(observer),
      cancellation_(cancellation),
      endpoint_(read_endpoint(endpoint_variable(), pinned != nullptr ? "https://modelscope.cn"
                                                                     : "https://huggingface.co")),
      token_(pinned != nullptr ? "" : read_token()),
      http_(cancellation) {}

void HubClient::follow_main(const std::string& name) {
    if (pinned_ != nullptr || !cache_.commit() || is_set(offline_variable())) return;
    const HttpResponse response = look_up(name, "main");
    const std::string commit = response.header("x-repo-commit");
    if (!is_hex(commit, 40)) fail_response(name, response);
    if (commit == cache_.commit()) return;
    // One repository holds several gates, and those that are here must stay usable offline.
    const auto carried = cache_.names_up_to(largest_carried_file);
    cache_.use_commit(commit);
    for (const std::string& small : carried) download(small);
}

void keep_downloads_to_this_thread() {
    are_downloads_kept = keeps_downloads = true;
}

std::optional<fs::path> HubClient::download(const std::string& name) {
    if (are_downloads_kept && !keeps_downloads)
        fail(
            "{} is not on the server, and a request starts no download; fetch it there with "
            "`earful models pull`",
            repository_);
    if (is_set(offline_variable())) {
        fail("{} is not in the cache and {} is set; unset it to download", repository_,
             offline_variable());
    }
    const auto remote = describe(name);
    if (!remote) return std::nullopt;

    const File held = lock(*remote);
    if (auto path = cache_.find(name)) return path;  // Another process has just fetched it.
    std::error_code missing;
    if (fs::file_size(cache_.blob(remote->hash), missing) != remote->size) fetch_blob(*remote);
    return cache_.link(name, remote->hash);
}

const char* HubClient::endpoint_variable() const {
    return pinned_ != nullptr ? "MODELSCOPE_ENDPOINT" : "HF_ENDPOINT";
}

std::string HubClient::url_of(const std::string& name, const std::string& revision) const {
    if (pinned_ != nullptr)
        return fmt::format("{}/models/{}/resolve/{}/{}", endpoint_, repository_, pinned_->revision,
                           name);
    return fmt::format("{}/{}/resolve/{}/{}", endpoint_, repository_, revision, name);
}

HttpResponse HubClient::send(HttpRequest request) {
    request.headers.emplace_back("Accept-Encoding: identity");  // Sizes must be those of the file.
    if (token_.empty() || origin_of(request.url) != origin_of(endpoint_))
        return http_.send(request);
    request.headers.push_back("Authorization: Bearer " + token_);
    HttpResponse response = http_.send(request);
    if (response.status != 401) return response;
    // The Hub refuses a stale token even for a public file.
    token_.clear();
    token_was_refused_ = true;
    request.headers.pop_back();
    return http_.send(request);
}

HttpResponse HubClient::head(const std::string& url) {
    for (int tries = 1;; ++tries) {
        HttpResponse response = send({url, {}, patience_from("HF_HUB_ETAG_TIMEOUT", 10), nullptr});
        if (tries == tries_without_progress || !is_busy(response)) return response;
        back_off(response, tries);
    }
}

void HubClient::back_off(const HttpResponse& response, int failures) const {
    const std::uint64_t seconds = wait_asked_by(response);
    if (seconds > longest_wait_seconds)
        fail("cannot download {}: the server is busy for another {} s; try again then", repository_,
             seconds);
    if (seconds > 1)
        observer_.warning(fmt::format("the server is busy; waiting {} s, as it asks", seconds));
    wait(1000 * static_cast<int>(seconds) + (first_retry_ms << failures));
}

HttpResponse HubClient::look_up(const std::string& name, const std::string& revision) {
    // A large file's facts come with the Hub's redirect to its storage, a small one's at the end.
    HttpResponse facts;
    HttpResponse last;
    std::string url = url_of(name, revision);
    for (int hop = 0; hop < most_redirects && !url.empty(); ++hop) {
        last = head(url);
        for (const char* header : {"x-repo-commit", "x-linked-etag", "x-linked-size"}) {
            if (facts.header(header).empty()) facts.headers[header] = last.header(header);
        }
        url = facts.header("x-linked-size").empty() ? last.redirect : "";
    }
    for (const auto& [header, value] : facts.headers) last.headers[header] = value;
    if (!url.empty()) last.failure = "there are too many redirections";
    return last;
}

std::optional<HubClient::RemoteFile> HubClient::describe(const std::string& name) {
    if (pinned_ != nullptr) {
        cache_.use_commit(pinned_->sha256.substr(0, 40));  // The cache needs a name of that form.
        return RemoteFile{name, pinned_->sha256, pinned_->bytes};
    }
    const HttpResponse last = look_up(name, cache_.commit().value_or("main"));
    const std::string commit = last.header("x-repo-commit");
    const std::string code = last.header("x-error-code");
    if (last.status == 404 && (code.empty() || code == "EntryNotFound")) {
        if (!code.empty() && cache_.commit()) cache_.mark_absent(name);
        return std::nullopt;
    }
    if (!last.failure.empty() || last.status >= 400) fail_response(name, last);

    const auto either = [&](const char* linked, const char* plain) {
        return last.header(last.header(linked).empty() ? plain : linked);
    };
    const std::string hash = hash_in(either("x-linked-etag", "etag"));
    const auto size = whole_number(either("x-linked-size", "content-length"));
    if (!is_hex(commit, 40) || !size || !(is_hex(hash, 40) || is_hex(hash, 64))) {
        fail("{} gave no commit, size and hash for {}/{}; check HF_ENDPOINT and any proxy",
             origin_of(endpoint_), repository_, name);
    }
    if (!cache_.commit()) cache_.use_commit(commit);
    return RemoteFile{name, hash, *size};
}

File HubClient::lock(const RemoteFile& remote) const {
    const fs::path path = cache_.lock(remote.hash);
    create_folder(path.parent_path());
    File file(path, File::Mode::update);
    // Where the file system has no locks, go on: the hash still guards the result.
    for (int turn = 0; !file.try_lock(); ++turn) {
        if (turn == 20) {
            observer_.warning(fmt::format("waiting for another program that is downloading {}/{}",
                                          repository_, remote.name));
        }
        wait(100);
    }
    return file;
}

void HubClient::fetch_blob(const RemoteFile& remote) {
    const fs::path blob = cache_.blob(remote.hash);
    create_folder(blob.parent_path());
    const File partial(fs::path(blob) += ".incomplete", File::Mode::append);
    try {
        // What an earlier download left may be at fault, so that gets a second try from nothing.
        for (int tries = partial.size() > 0 ? 2 : 1; tries > 0; --tries) {
            complete(remote, partial);
            if (has_hub_hash(partial, remote.hash, cancellation_)) {
                partial.sync();
                fs::rename(partial.path(), blob);
                return;
            }
            partial.truncate();
        }
        fail("{}/{} arrived with the wrong hash; try again, and check any proxy or {}", repository_,
             remote.name, endpoint_variable());
    } catch (...) {
        std::error_code ignored;
        if (partial.size() == 0) fs::remove(partial.path(), ignored);
        throw;
    }
}

void HubClient::complete(const RemoteFile& remote, const File& partial) {
    std::error_code unknown;
    const auto free = fs::space(cache_.folder(), unknown).available;
    if (remote.size > partial.size() && remote.size - partial.size() > free) {
        fail("{}/{} needs {} MB but {} has {} MB free; make room, or set HF_HOME", repository_,
             remote.name, remote.size / 1'000'000, cache_.folder().string(), free / 1'000'000);
    }
    std::uint64_t furthest = partial.size();
    for (int failures = 0; partial.size() < remote.size;) {
        HttpResponse response = append_rest(remote, partial);
        if (partial.size() >= remote.size) return;
        if (response.succeeded()) response.failure = "the file ended early";
        failures = partial.size() > furthest ? 0 : failures + 1;
        furthest = std::max(furthest, partial.size());
        if (failures == tries_without_progress || (response.status >= 400 && !is_busy(response))) {
            fail_response(remote.name, response);
        }
        if (failures > 0) back_off(response, failures);
    }
}

HttpResponse HubClient::append_rest(const RemoteFile& remote, const File& partial) {
    const std::string label = repository_ + "/" + remote.name;
    std::uint64_t held = partial.size();
    bool started = false;
    HttpRequest request{url_of(remote.name, cache_.commit().value()),
                        {},
                        patience_from("HF_HUB_DOWNLOAD_TIMEOUT", 30),
                        {}};
    if (held > 0) request.headers.push_back(fmt::format("Range: bytes={}-", held));
    request.receive = [&](long status, std::string_view bytes) {
        if (!std::exchange(started, true) && status != 206) {  // The server sends it all again.
            partial.truncate();
            held = 0;
        }
        if (bytes.size() > remote.size - held) {
            partial.truncate();
            fail("{} is larger than it should be; try again, and check any proxy", label);
        }
        partial.write(bytes);
        held += bytes.size();
        observer_.download_progress(label, held, remote.size);
    };
    HttpResponse response = send(request);
    for (int hop = 0; hop < most_redirects && !response.redirect.empty(); ++hop) {
        request.url = response.redirect;
        response = send(request);
    }
    return response;
}

void HubClient::wait(int milliseconds) const {
    constexpr int step = 50;
    for (int waited = 0; waited < milliseconds; waited += step) {
        cancellation_.throw_if_requested();
        std::this_thread::sleep_for(std::chrono::milliseconds(step));
    }
}

void HubClient::fail_response(const std::string& name, const HttpResponse& response) const {
    const std::string what = fmt::format("cannot download {}/{}", repository_, name);
    if (pinned_ != nullptr) {
        fail(
            "{} from {}: {}; check the network and any proxy, or put the file under "
            "EARFUL_MODEL_PATH",
            what, origin_of(endpoint_),
            response.failure.empty() ? fmt::format("HTTP {}", response.status) : response.failure);
    }
    if (!response.failure.empty()) {
        fail("{}: {}; check the network, any proxy and HF_ENDPOINT, then try again", what,
             response.failure);
    }
    if (response.header("x-error-code") == "RevisionNotFound") {
        fail({Remedy::download(repository_)}, "{}: the cached revision is gone from the Hub", what);
    }
    if (response.status == 401 && token_was_refused_) {
        fail(
            "{}: the Hub refused the token, and has no such public model; check the name, or renew "
            "HF_TOKEN",
            what);
    }
    if (response.status == 401 || response.status == 403 || response.status == 404) {
        fail(
            "{}: not found or not allowed (HTTP {}); check the name, or set HF_TOKEN if it is "
            "gated",
            what, response.status);
    }
    fail("{}: the server answered HTTP {}; try again later", what, response.status);
}

}  // namespace earful

#include "models/hub/http.h"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <exception>

#include "support/bundle.h"
#include "support/error.h"
#include "support/platform/file.h"
#include "support/platform/system.h"
#include "support/text.h"

namespace earful {
namespace {

/// What libcurl's callbacks work on.
struct Transfer {
    CURL* handle;
    const HttpRequest& request;
    const Cancellation& cancellation;
    HttpResponse response;
    std::exception_ptr failure;  ///< Exceptions cannot cross libcurl's C frames.
};

std::size_t on_header(char* bytes, std::size_t /*one*/, std::size_t count, void* context) {
    auto& headers = static_cast<Transfer*>(context)->response.headers;
    const std::string_view line(bytes, count);
    if (line.starts_with("HTTP/")) {
        headers.clear();  // What came before was a proxy's answer.
    } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
        headers[ascii_lowercase(line.substr(0, colon))] = trim(line.substr(colon + 1));
    }
    return count;
}

std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t count, void* context) {
    auto& transfer = *static_cast<Transfer*>(context);
    long status = 0;
    curl_easy_getinfo(transfer.handle, CURLINFO_RESPONSE_CODE, &status);
    try {
        if (status / 100 == 2) transfer.request.receive(status, {bytes, count});
        return count;
    } catch (...) {
        transfer.failure = std::current_exception();
        return 0;
    }
}

int on_progress(void* context, curl_off_t /*to_get*/, curl_off_t /*got*/, curl_off_t /*to_send*/,
                curl_off_t /*sent*/) {
    return static_cast<Transfer*>(context)->cancellation.requested() ? 1 : 0;
}

/// A libcurl that was built for no particular system does not know where they are.
void trust_system_certificates(CURL* handle) {
    // Debian and Arch, Fedora, and SUSE.
    for (const char* path :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
          "/etc/ssl/ca-bundle.pem"}) {
        if (is_file(path)) {
            curl_easy_setopt(handle, CURLOPT_CAINFO, path);
            break;
        }
    }
}

/// libcurl reads the proxy variables itself, but leaves these to the program.
void trust_environment_certificates(CURL* handle) {
    for (const char* name : {"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
        if (const auto bundle = environment(name)) {
            curl_easy_setopt(handle, CURLOPT_CAINFO, bundle->c_str());
            break;
        }
    }
    if (const auto folder = environment("SSL_CERT_DIR")) {
        curl_easy_setopt(handle, CURLOPT_CAPATH, folder->c_str());
    }
}

void configure(Transfer& transfer) {
    CURL* handle = transfer.handle;
    const HttpRequest& request = transfer.request;
    curl_easy_reset(handle);
    curl_easy_setopt(handle, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(handle, CURLOPT_NOBODY, request.receive ? 0L : 1L);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "earful/" EARFUL_VERSION);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, 256L * 1024);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, request.patience_seconds);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, request.patience_seconds);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, &transfer);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(handle, CURLOPT_XFERINFODATA, &transfer);
    // On Windows, anyone can make a folder named /etc; its own store of certificates serves.
    if (has_bundle && !on_windows) trust_system_certificates(handle);
    trust_environment_certificates(handle);
}

}  // namespace

std::string HttpResponse::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
}

HttpClient::HttpClient(const Cancellation& cancellation)
    : handle_(curl_easy_init(), curl_easy_cleanup), cancellation_(cancellation) {
    if (!handle_) fail("cannot start libcurl; check its installation");
}

HttpResponse HttpClient::send(const HttpRequest& request) {
    Transfer transfer{handle_.get(), request, cancellation_, {}, nullptr};
    const std::string origin = origin_of(request.url);
    if (!origin.starts_with("https://") && !origin.starts_with("http://")) {
        transfer.response.failure = "the address is not an http or https URL";
        return transfer.response;
    }
    configure(transfer);
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(nullptr, curl_slist_free_all);
    for (const auto& header : request.headers) {
        headers.reset(curl_slist_append(headers.release(), header.c_str()));
    }
    curl_easy_setopt(transfer.handle, CURLOPT_HTTPHEADER, headers.get());
    std::array<char, CURL_ERROR_SIZE> detail{};
    curl_easy_setopt(transfer.handle, CURLOPT_ERRORBUFFER, detail.data());

    const CURLcode code = curl_easy_perform(transfer.handle);
    HttpResponse& response = transfer.response;
    curl_easy_getinfo(transfer.handle, CURLINFO_RESPONSE_CODE, &response.status);
    const char* redirect = nullptr;
    curl_easy_getinfo(transfer.handle, CURLINFO_REDIRECT_URL, &redirect);
    if (redirect != nullptr) response.redirect = redirect;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(transfer.handle, CURLINFO_RETRY_AFTER, &retry_after);
    response.retry_after = std::max<curl_off_t>(0, retry_after);
    curl_easy_reset(transfer.handle);  // Forgets this function's locals, but keeps connections.

    if (transfer.failure) std::rethrow_exception(transfer.failure);
    cancellation_.throw_if_requested();
    if (code != CURLE_OK)
        response.failure = detail[0] != 0 ? detail.data() : curl_easy_strerror(code);
    return response;
}

std::string origin_of(const std::string& url) {
    const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
    if (!parsed || curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK)
        return "";
    const auto part = [&](CURLUPart which) {
        char* text = nullptr;
        curl_url_get(parsed.get(), which, &text, CURLU_DEFAULT_PORT);
        const std::unique_ptr<char, void (*)(void*)> owner(text, curl_free);
        return ascii_lowercase(text != nullptr ? text : "");
    };
    return fmt::format("{}://{}:{}", part(CURLUPART_SCHEME), part(CURLUPART_HOST),
                       part(CURLUPART_PORT));
}

}  // namespace earful

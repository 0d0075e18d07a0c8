#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "server/protocols/bodies.h"
#include "server/protocols/form.h"
#include "server/protocols/routes.h"
#include "server/reading/fields.h"
#include "support/text.h"

namespace earful::server {
namespace {

constexpr std::string_view page_markup =
#include "index.html.inc"
    ;
constexpr std::string_view page_script =
#include "page.js.inc"
    ;
constexpr std::string_view recorder_script =
#include "recorder.js.inc"
    ;

}  // namespace

void serve_page(Exchange& exchange, Service& /*service*/) {
    if (exchange.path() != "/")
        return exchange.respond(
            {200, "text/javascript; charset=utf-8",
             std::string(exchange.path() == "/page.js" ? page_script : recorder_script)});
    exchange.respond({200,
                      "text/html; charset=utf-8",
                      std::string(page_markup),
                      {{"Content-Security-Policy",
                        "default-src 'none'; script-src 'self'; connect-src 'self'; media-src "
                        "blob:; img-src data:; "
                        "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; "
                        "frame-ancestors 'none'"}}});
}

void serve_export(Exchange& exchange, Service& service) {
    constexpr std::uint64_t largest_transcript = 32U << 20U;
    const Places::Hold place(service.metrics.requests);
    service.admit(place, true);
    Spool upload(largest_transcript);
    exchange.read_body(largest_transcript, [&](std::string_view bytes) { upload.add(bytes); });
    const Fields fields(exchange.query());
    const std::string title = normalised(fields.one("title"));
    // Parsing takes many times the text's memory.
    static std::mutex one_at_a_time;
    std::unique_lock lock(one_at_a_time);
    MessageList warnings;
    Transcript transcript = parse_transcript(upload.bytes(), "the transcript", warnings);
    transcript.source.clear();  // It may hold a name that was changed, and nothing here can tell.
    const TranscriptFormat& format = find_transcript_format(fields.one("format"));
    const Response response{
        200, content_type_of(format),
        without_stray_names(std::move(transcript), format,
                            {.title = title.empty() ? "Transcript" : title}, warnings)};
    lock.unlock();
    add_warnings(exchange, warnings.all);
    exchange.respond(response);
}

void serve_health(Exchange& exchange, Service& service) {
    const char* state = service.models.are_ready() ? "ok" : "loading model";
    if (service.draining.requested()) state = "stopping";
    Response response = json_response({{"status", state}});
    if (std::string_view(state) != "ok") response.status = 503;
    exchange.respond(response);
}

void serve_metrics(Exchange& exchange, Service& service) {
    exchange.respond({200, "text/plain; version=0.0.4; charset=utf-8",
                      service.metrics.text(service.models.are_ready())});
}

}  // namespace earful::server

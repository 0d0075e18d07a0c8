#include "server/protocols/form.h"

#include "server/reading/multipart.h"
#include "support/text.h"

namespace earful::server {

Form::Form(Exchange& exchange, Service& service, const std::string& part)
    : fields(exchange.query()),
      exchange_(exchange),
      service_(service),
      place_(service.metrics.requests) {
    constexpr std::uint64_t small_request = 2U << 20U;
    constexpr std::size_t largest_fields = 12U << 20U;  // Four recordings of known voices fit.
    service.admit(place_, exchange.length().value_or(small_request) < small_request);
    std::string* field = nullptr;
    std::size_t held = 0;
    const auto hold = [&](std::size_t bytes) {
        held += bytes;
        if (held > largest_fields)
            refuse(413, R"(the form's fields are over {} MB; send the audio as "{}")",
                   largest_fields >> 20U, part);
    };
    const auto begin_part = [&](const std::string& name) {
        hold(name.size());
        field = name == part ? nullptr : &fields.add(name);
        if (field != nullptr) return;
        if (audio) refuse(400, "the form has two files; send one in each request");
        audio.emplace(service.largest_upload());
    };
    const auto add_to_part = [&](std::string_view bytes) {
        if (field == nullptr) return audio->add(bytes);
        hold(bytes.size());
        *field += bytes;
    };
    MultipartReader reader(exchange.header("content-type"), {begin_part, add_to_part});
    exchange.read_body(service.largest_upload(),
                       [&](std::string_view bytes) { reader.push(bytes); });
    reader.finish();
    if (!audio) refuse(400, R"(the form has no part called "{}"; send the audio in it)", part);
}

Wish Form::wish() const {
    Wish wish;
    wish.language = fields.one("language");
    if (const auto all = fields.all("languages"); !all.empty())
        wish.language = valid_utf8(join(all, ","));
    wish.terms = fields.all("keywords");
    wish.prompt = fields.one("prompt");
    if (!fields.one("style").empty()) wish.style = style_named(fields.one("style"));
    if (fields.is_on("diarize")) wish.speakers.emplace();
    return wish;
}

Outcome Form::transcribe(const Wish& wish, decltype(Attendance::show) show) {
    Outcome outcome =
        service_.transcribe(*audio, wish, service_.attend(exchange_.socket(), std::move(show)));
    add_warnings(exchange_, outcome.warnings);
    return outcome;
}

void add_warnings(Exchange& exchange, const std::vector<std::string>& warnings) {
    constexpr std::size_t widest_warning = 500;
    if (!warnings.empty())
        exchange.add_header("Earful-Warning",
                            std::string(clip_to_columns(
                                single_line(valid_utf8(join(warnings, " | "))), widest_warning)));
}

}  // namespace earful::server

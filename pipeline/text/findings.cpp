#include "pipeline/text/findings.h"

#include <fmt/format.h>

#include "pipeline/transcript/formats/json.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr int findings_version = 1;

std::string shown(const Document& document, TextSpan span) {
    return single_line(span.in(document.text()));
}

/// Empty without times.
std::string clock_at(const Document& document, TextSpan span) {
    const auto time = document.time_of(span);
    return time ? clock_text(to_seconds(time->start)) : "";
}

std::string margin_at(const Document& document, TextSpan span) {
    return document.transcript() != nullptr ? fmt::format("{:>7}  ", clock_at(document, span)) : "";
}

std::string json_text(const Document& document, TextSpan span) {
    return json_string(std::string(span.in(document.text())));
}

std::string json_place(const Document& document, TextSpan span) {
    const auto time = document.time_of(span);
    const std::size_t offset = document.characters_before(span.from);
    return fmt::format(R"("start":{},"end":{},"offset":{},"length":{})",
                       time ? json_seconds(time->start) : "null",
                       time ? json_seconds(time->end) : "null", offset,
                       document.characters_before(span.to) - offset);
}

}  // namespace

std::string answers_as_text(std::span<const Document> documents,
                            std::span<const FoundAnswer> answers) {
    std::vector<std::string> blocks;
    for (const FoundAnswer& answer : answers) {
        const Document& document = documents[answer.document];
        const std::string clock = clock_at(document, answer.span);
        const std::string speaker = single_line(document.speaker_at(answer.span));
        blocks.push_back(fmt::format(
            "{}\n    {}{}{}, evidence {:.1f}\n    {}\n", shown(document, answer.span),
            speaker.empty() ? "" : speaker + ", in ", single_line(document.source()),
            clock.empty() ? "" : " at " + clock, answer.score, shown(document, answer.passage)));
    }
    return blocks.empty() ? "no good answer\n" : join(blocks, "\n");
}

std::string answers_as_json(std::span<const Document> documents,
                            std::span<const FoundAnswer> answers) {
    std::vector<std::string> items;
    for (const FoundAnswer& answer : answers) {
        const Document& document = documents[answer.document];
        const std::string speaker = document.speaker_at(answer.span);
        items.push_back(fmt::format(
            R"({{"text":{},"score":{:.3f},"source":{},"speaker":{},{},"passage":{}}})",
            json_text(document, answer.span), answer.score, json_string(document.source()),
            speaker.empty() ? "null" : json_string(speaker), json_place(document, answer.span),
            json_text(document, answer.passage)));
    }
    return fmt::format("{{\"version\":{},\"answers\":[{}]}}\n", findings_version, join(items, ","));
}

std::string entities_as_text(const Document& document, const EntityRequest& request,
                             const Entities& found) {
    std::string text;
    for (const Entity& entity : found.entities)
        text += fmt::format("{}{:<13} {}\n", margin_at(document, entity.span),
                            request.labels[entity.label], shown(document, entity.span));
    if (!found.relations.empty()) text += '\n';
    for (const Relation& relation : found.relations) {
        const TextSpan head = found.entities[relation.head].span;
        text += fmt::format("{}{} - {} -> {}\n", margin_at(document, head), shown(document, head),
                            request.relations[relation.label],
                            shown(document, found.entities[relation.tail].span));
    }
    return text;
}

std::string entities_as_json(const Document& document, const EntityRequest& request,
                             const Entities& found) {
    std::vector<std::string> entities;
    entities.reserve(found.entities.size());
    for (const Entity& entity : found.entities) {
        entities.push_back(fmt::format(R"({{"text":{},"label":{},"score":{:.5f},{}}})",
                                       json_text(document, entity.span),
                                       json_string(request.labels[entity.label]), entity.score,
                                       json_place(document, entity.span)));
    }
    std::vector<std::string> relations;
    relations.reserve(found.relations.size());
    for (const Relation& relation : found.relations) {
        relations.push_back(fmt::format(
            R"({{"head":{},"tail":{},"label":{},"score":{:.5f}}})", relation.head, relation.tail,
            json_string(request.relations[relation.label]), relation.score));
    }
    return fmt::format("{{\"version\":{},\"entities\":[{}],\"relations\":[{}]}}\n",
                       findings_version, join(entities, ","), join(relations, ","));
}

std::string marks_as_text(const Document& document, std::span<const Mark> marks) {
    std::string text;
    for (const Mark& mark : marks)
        text += fmt::format("{}{:<13} {:<8} {}\n", margin_at(document, mark.span),
                            mark.shown_label(), name_of(mark.cause), shown(document, mark.span));
    return text;
}

std::string silences_as_text(std::span<const FurtherSilence> silences) {
    std::string text;
    for (const FurtherSilence& silence : silences)
        text +=
            fmt::format("{:>7}  {:<13} {:<8} {}\n", clock_text(to_seconds(silence.time.start)),
                        silence.label, name_of(Mark::Cause::listening), single_line(silence.heard));
    return text;
}

}  // namespace earful

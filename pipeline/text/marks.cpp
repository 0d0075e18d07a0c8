#include "pipeline/text/marks.h"

#include <filesystem>
#include <set>

#include "pipeline/text/contacts.h"
#include "pipeline/text/monologue.h"
#include "pipeline/text/names.h"
#include "pipeline/text/phrases.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/formats/captions.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace {

using Cause = Mark::Cause;

std::string shouted(std::string_view label) {
    std::string text = normalised(label);
    for (char& letter : text)
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    return text;
}

/// A model may take only "Min" from "Min-jun", or only "d" from "d'Souza".
TextSpan whole_name(TextSpan span, std::string_view text) {
    constexpr std::size_t reach = 64;  // In bytes.
    static const Pattern joined(R"(\p{L}++(?:(?:[-‐‑]|['’](?!(?:s|ll|d|ve|re)\b))\p{L}++)++)");
    std::size_t from = span.from;
    std::size_t to = span.to;
    const auto is_space = [](char byte) { return byte == ' ' || byte == '\n'; };
    while (from > 0 && span.from - from < reach && !is_space(text[from - 1])) --from;
    while (to < text.size() && to - span.to < reach && !is_space(text[to])) ++to;
    const std::string_view around = TextSpan{from, to}.in(text);
    if (valid_utf8(around) != around) return span;
    for (const TextSpan found : joined.find_all(around)) {
        const TextSpan word{from + found.from, from + found.to};
        if (word.overlaps(span))
            span = {std::min(span.from, word.from), std::max(span.to, word.to)};
    }
    return span;
}

/// Where two overlap, the one that starts sooner, or is longer, names both.
std::vector<Mark> merged(std::vector<Mark> marks) {
    std::ranges::sort(marks, {}, [](const Mark& mark) {
        return std::tuple(mark.span.from, ~mark.span.to, mark.cause);
    });
    std::vector<Mark> kept;
    for (Mark& mark : marks) {
        if (kept.empty() || !kept.back().span.overlaps(mark.span)) {
            kept.push_back(std::move(mark));
        } else {
            kept.back().span.to = std::max(kept.back().span.to, mark.span.to);
        }
    }
    return kept;
}

/// They may overlap. The model leans on capitals, so text without them is given some.
std::vector<Entity> entities_in(std::string_view text, const EntityFinder& finder,
                                const EntityRequest& request, const Cancellation& cancellation) {
    if (!lacks_telling_capitals(text)) return finder.find(text, cancellation).entities;
    const auto is_rare = [&](std::string_view word) { return !finder.is_ordinary(word); };
    std::vector<Entity> found = finder.find(with_capitals(text, is_rare), cancellation).entities;
    // People are also called Mark and Rose. Places and firms would be found everywhere this way.
    const std::string titled = with_capitals(text, [](std::string_view) { return true; });
    std::ranges::copy_if(
        finder.find(titled, cancellation).entities, std::back_inserter(found),
        [&](const Entity& one) { return means_people(request.labels[one.label]); });
    return found;
}

/// An interview is often named for someone whom it calls by a pseudonym, or never names.
std::vector<std::string> people_in_file_name(const std::filesystem::path& path,
                                             const EntityFinder& finder,
                                             const EntityRequest& request,
                                             const Cancellation& cancellation) {
    constexpr float least_score =
        0.9F;  // Without a sentence around them, most words could be names.
    const std::string stem = valid_utf8(path.stem().string());
    std::string words;
    for (const PlainWord& word : plain_words(stem)) words += std::string(word.span.in(stem)) + ' ';
    const std::string text =
        with_capitals(words, [&](std::string_view word) { return !finder.is_ordinary(word); });
    std::vector<std::string> people;
    for (const Entity& entity : finder.find(text, cancellation).entities) {
        const std::string_view name = entity.span.in(text);
        // Any made-up word looks like a surname once it has been given a capital.
        const bool is_credible = name == entity.span.in(words) ||
                                 name.find(' ') != std::string_view::npos ||
                                 finder.is_ordinary(name);
        if (is_credible && entity.score >= least_score &&
            means_people(request.labels[entity.label]))
            people.emplace_back(name);
    }
    return people;
}

std::vector<Mark> marks_of_entities(const Document& document, const RedactionRequest& request,
                                    std::span<const Entity> entities) {
    std::vector<Mark> marks;
    for (const Entity& entity : entities) {
        const std::string& label = request.entities.labels[entity.label];
        marks.push_back(
            {means_people(label) ? whole_name(entity.span, document.text()) : entity.span,
             shouted(label), Cause::model});
    }
    return marks;
}

/// What a model has marked, and with people the speakers too.
void add_named(Phrases& phrases, const Document& document, const RedactionRequest& request,
               std::span<const Mark> marks) {
    for (const Mark& mark : marks) phrases.add_mentions(mark.span.in(document.text()), mark.label);
    if (!request.seeks_people()) return;
    const auto people = std::ranges::find_if(request.entities.labels, means_people);
    for (const std::string& speaker : people_speaking(document))
        phrases.add_mentions(speaker,
                             people == request.entities.labels.end() ? "PERSON" : shouted(*people));
}

/// `elsewhere` is what other documents of the batch name.
std::vector<Mark> marks_with(const Document& document, const RedactionRequest& request,
                             std::span<const Entity> entities, const Phrases& elsewhere) {
    std::vector<Mark> marks = marks_of_entities(document, request, entities);
    Phrases phrases;
    for (const std::string& term : request.terms) {
        if (bare_form(term).empty() || term.size() > longest_term)
            fail<UsageError>(
                "the term \"{}\" cannot be sought; give one with letters or digits, of at most {} "
                "bytes",
                clip_to_columns(single_line(term), 40), longest_term);
        phrases.add(term, "REDACTED", Cause::term);
    }
    for (const std::string& name : request.people) phrases.add_mentions(name, "PERSON");
    add_named(phrases, document, request, marks);
    phrases.add_all(elsewhere);
    return marks_by(std::move(phrases), document, std::move(marks), !request.keeps_contacts);
}

bool has_capital(std::string_view word) {
    static const Pattern capital(R"(^\p{Lu})");
    return capital.is_in(word);
}

bool stays(TextSpan word, std::span<const Mark> marks) {
    const auto mark = std::ranges::partition_point(
        marks, [&](const Mark& one) { return one.span.to <= word.from; });
    return mark == marks.end() || !mark->span.overlaps(word);
}

/// A term of several words goes only as a whole, but "Ms Whitlock" gives away "Diane Whitlock".
void warn_of_parts(const Document& document, std::span<const std::string> terms,
                   std::span<const Mark> marks, Observer& observer) {
    Phrases parts;
    for (const std::string& term : terms) {
        for (const std::string& part : parts_of_name(valid_utf8(term)))
            parts.add(part, term, Cause::mention);
    }
    std::vector<Mark> found;
    parts.mark(document.text(), found);
    std::set<std::string> told;
    for (const Mark& part : found) {
        const std::string_view text = part.span.in(document.text());
        if (has_capital(text) && stays(part.span, marks) && told.insert(bare_form(text)).second)
            observer.warning(fmt::format(
                R"("{}" stays where it stands apart from "{}"; give it as a term of its own)", text,
                part.label));
    }
}

void warn_of_longer_words(const Document& document, std::span<const Mark> marks,
                          Observer& observer) {
    constexpr std::size_t most_told = 10;
    std::set<std::string> names;
    for (const Mark& mark : marks) {
        const bool is_named_term =
            mark.cause == Cause::term && has_capital(mark.span.in(document.text()));
        if (!means_people(mark.label) && !is_named_term) continue;
        for (const std::string& part : parts_of_name(valid_utf8(mark.phrase_in(document))))
            names.insert(bare_form(part));
    }
    std::set<std::string> told;
    for (const PlainWord& word : longer_words_with(names, document.text())) {
        const std::string_view text = word.span.in(document.text());
        if (told.size() < most_told && stays(word.span, marks) && told.insert(word.form).second)
            observer.warning(fmt::format(
                R"("{}" stays, though a redacted name is in it; give it as a term if it should go)",
                text));
    }
}

}  // namespace

bool RedactionRequest::seeks_people() const {
    return !people.empty() || std::ranges::any_of(entities.labels, means_people);
}

std::string_view name_of(Cause cause) {
    constexpr std::array<std::string_view, 5> names{"pattern", "model", "term", "mention",
                                                    "listening"};
    return names.at(static_cast<std::size_t>(cause));
}

std::vector<Mark> marks_by(Phrases phrases, const Document& document, std::vector<Mark> marks,
                           bool seeks_contacts) {
    const std::string& text = document.text();
    phrases.add_addresses_in(text);
    phrases.mark_escaped(text, marks);
    const auto search = [&](std::string_view part) {
        std::vector<Mark> found;
        phrases.mark(part, found);
        if (!seeks_contacts) return found;
        for (const TextSpan span : phone_numbers_in(part))
            found.push_back({span, "PHONE", Cause::pattern});
        for (const TextSpan span : email_addresses_in(part))
            found.push_back({span, "EMAIL", Cause::pattern});
        return found;
    };
    std::ranges::move(search(text), std::back_inserter(marks));
    for (const Monologue& monologue : interrupted_speech(document)) {
        for (const Mark& mark : search(monologue.text)) {
            for (const TextSpan span : monologue.in_document(mark.span))
                marks.push_back(mark.at(span));
        }
    }
    return merged(std::move(marks));
}

std::vector<std::string> terms_in(std::string_view list) {
    if (valid_utf8(list) != list) fail("the terms are not UTF-8 text; save them as UTF-8");
    std::vector<std::string> terms;
    for (std::string& line : lines_of(list)) {
        std::ranges::replace_if(
            line, [](char mark) { return mark == '\t' || mark == ';'; }, ',');
        for (const std::string& term : split(line, ',')) {
            if (!trim(term).empty()) terms.emplace_back(trim(term));
        }
    }
    return terms;
}

std::vector<std::string> labels_for_model(std::vector<std::string> labels) {
    std::erase_if(labels, [](const std::string& label) {
        return is_among(bare_form(label), " phone phonenumber email emailaddress ");
    });
    return labels;
}

std::vector<Mark> marks_for(const Document& document, const RedactionRequest& request,
                            std::span<const Entity> entities) {
    return marks_with(document, request, entities, {});
}

std::vector<std::vector<Mark>> find_marks(std::span<const Document> documents,
                                          RedactionRequest& request, const std::string& model,
                                          Compute& compute, Observer& observer,
                                          const Cancellation& cancellation) {
    std::vector<std::vector<Entity>> found(documents.size());
    Phrases named;
    if (!request.entities.labels.empty()) {
        const auto finder =
            load_entity_finder(model, request.entities, compute, observer, cancellation);
        for (std::size_t i = 0; const Document& document : documents) {
            warn_unless_english(document, observer);
            found[i] =
                entities_in(text_for_entities(document), *finder, request.entities, cancellation);
            add_named(named, document, request, marks_of_entities(document, request, found[i++]));
            std::ranges::move(
                people_in_file_name(document.source(), *finder, request.entities, cancellation),
                std::back_inserter(request.other_names));
        }
    }
    std::ranges::copy(request.people, std::back_inserter(request.other_names));
    std::vector<std::vector<Mark>> all;
    std::string gone;  // In one piece, since a term may be marked in parts.
    for (const Document& document : documents) {
        all.push_back(marks_with(document, request, found[all.size()], named));
        for (const Mark& mark : all.back())
            gone += bare_form(unescaped(mark.span.in(document.text())));
        for (const std::string& speaker : document.named_speakers())
            gone += ' ' + bare_form(valid_utf8(speaker));
        warn_of_parts(document, request.terms, all.back(), observer);
        warn_of_longer_words(document, all.back(), observer);
    }
    const auto has_gone = [&](const std::string& term) {
        return std::ranges::any_of(spellings_of(term), [&](const std::string& form) {
            return gone.find(form) != std::string::npos;
        });
    };
    const auto warn_of = [&](const std::string& term) {
        observer.warning(fmt::format(
            "\"{}\" is not in the transcript; it may be spelt another way there", term));
    };
    for (const std::string& term : request.terms) {
        if (!has_gone(term)) warn_of(term);
    }
    for (const std::string& name : request.people) {
        if (std::ranges::any_of(parts_of_name(name), has_gone)) continue;
        if (!is_common_word(bare_form(name))) {
            warn_of(name);
        } else {
            observer.warning(fmt::format(
                R"("{}" is nowhere with its capital, and stays in lower case unless it is a term)",
                name));
        }
    }
    return all;
}

RedactionRequest secrets_of(const Document& document, std::span<const Mark> marks,
                            const RedactionRequest& request) {
    const std::vector<std::string> people = people_speaking(document);
    std::set<std::string> phrases(people.begin(), people.end());
    phrases.insert(request.terms.begin(), request.terms.end());
    phrases.insert(request.other_names.begin(), request.other_names.end());
    std::set<std::string> names(request.people.begin(), request.people.end());
    for (const Mark& mark : marks) {
        phrases.emplace(mark.span.in(document.text()));
        if (means_people(mark.label)) names.emplace(mark.phrase_in(document));
    }
    std::erase_if(phrases, [&](const std::string& phrase) {
        // A name such as Will would match every "will".
        const std::string form = bare_form(phrase);
        return form.size() < 2 || phrase.size() > longest_term || is_common_word(form);
    });
    return {{},
            {phrases.begin(), phrases.end()},
            request.keeps_contacts,
            {},
            {names.begin(), names.end()}};
}

bool gives_away(std::string_view name, const Document& document, std::span<const Mark> marks,
                const RedactionRequest& request) {
    const std::string valid = without_escapes(valid_utf8(name));
    const std::string form = bare_form(valid);
    std::set<std::string> whole_words;
    for (const PlainWord& word : plain_words(valid)) whole_words.insert(word.form);
    for (const PlainWord& part : letters_and_figures(valid)) whole_words.insert(part.form);
    std::set<std::string> sounds;
    for (const std::string& word : whole_words) {
        if (!is_common_word(word)) sounds.insert(sound_of(word));
    }
    const auto is_in_name = [&](std::string_view secret) {
        const auto holds = [&](const std::string& part) {
            if (part.size() < 2 || is_common_word(part)) return whole_words.contains(part);
            if (part.size() > 2)
                return form.find(part) != std::string::npos || sounds.contains(sound_of(part));
            return std::ranges::any_of(
                whole_words, [&](const std::string& word) { return word.ends_with(part); });
        };
        const auto is_spelt_there = [&](const PlainWord& word) {
            return std::ranges::any_of(spellings_of(word.span.in(secret)), holds);
        };
        std::vector<PlainWord> words = plain_words(secret);
        // One letter of a name that is spelt out tells nothing.
        if (words.size() > 2)
            std::erase_if(words, [](const auto& one) { return one.form.size() < 2; });
        return std::ranges::any_of(words, is_spelt_there) ||
               std::ranges::any_of(runs_of_name(secret), holds, bare_form) ||
               std::ranges::any_of(handles_for(secret), [&](const std::string& handle) {
                   return whole_words.contains(handle);
               });
    };
    return std::ranges::any_of(request.terms, is_in_name) ||
           std::ranges::any_of(request.other_names, is_in_name) ||
           (document.transcript() != nullptr &&
            is_named_for_one_gone(valid, *document.transcript())) ||
           std::ranges::any_of(people_speaking(document),
                               [&](const std::string& speaker) {
                                   return is_in_name(join(parts_of_name(speaker), " "));
                               }) ||
           std::ranges::any_of(
               marks, [&](const Mark& mark) { return is_in_name(mark.span.in(document.text())); });
}

}  // namespace earful

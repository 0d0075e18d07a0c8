#pragma once

#include <span>

#include "models/text/families.h"
#include "pipeline/text/document.h"

// Finds the places in a text that are to be redacted.
namespace earful {

/// Something to redact.
struct Mark {
    enum class Cause : std::uint8_t { pattern, model, term, mention, listening };

    TextSpan span;
    std::string label;  ///< In capitals, without its brackets.
    Cause cause = Cause::model;
    std::size_t person = 0;  ///< The number of their pseudonym, if it is known who is meant.
    std::string sought{};    ///< The phrase that was found here, which may be a part of the span.

    Mark at(TextSpan place) const { return {place, label, cause, person, sought}; }
    std::string_view phrase_in(const Document& document) const {
        return sought.empty() ? span.in(document.text()) : sought;
    }
    std::string shown_label() const {
        return person == 0 ? label : label + ' ' + std::to_string(person);
    }
};

std::string_view name_of(Mark::Cause cause);

struct RedactionRequest {
    EntityRequest entities;  ///< Without labels, no model runs.
    std::vector<std::string> terms{};
    bool keeps_contacts = false;
    /// Names that are not sought in the text, and that nothing else may give away.
    std::vector<std::string> other_names{};
    std::vector<std::string> people{};  ///< Sought as if a model had found them.

    /// Named speakers then go from the text too.
    bool seeks_people() const;
};

/// Those of a list, between commas or on lines. Throws Error unless it is UTF-8.
std::vector<std::string> terms_in(std::string_view list);

/// Takes "phone" and "email" out of the labels, since patterns always find those.
std::vector<std::string> labels_for_model(std::vector<std::string> labels);

/// The entities, the terms, contacts, and every other mention of what they name: in any case, and
/// for a person by any part of the name. They are in order and disjoint.
std::vector<Mark> marks_for(const Document& document, const RedactionRequest& request,
                            std::span<const Entity> entities);

class Phrases;

/// `marks`, with every place where `phrases` are, even across an interruption.
std::vector<Mark> marks_by(Phrases phrases, const Document& document, std::vector<Mark> marks,
                           bool seeks_contacts);

/// The same as `marks_for` for each document, with the entities that `model` finds in any of them.
/// Warns of each term that is in none. Adds to the request's `other_names` its people, and any that
/// a file is named for.
std::vector<std::vector<Mark>> find_marks(std::span<const Document> documents,
                                          RedactionRequest& request, const std::string& model,
                                          Compute& compute, Observer& observer,
                                          const Cancellation& cancellation);

/// The request's terms, what is marked and the speakers' names, as a request that runs no model.
RedactionRequest secrets_of(const Document& document, std::span<const Mark> marks,
                            const RedactionRequest& request);

/// Whether `name`, such as a file's, holds a term or any word that is marked.
bool gives_away(std::string_view name, const Document& document, std::span<const Mark> marks,
                const RedactionRequest& request);

}  // namespace earful

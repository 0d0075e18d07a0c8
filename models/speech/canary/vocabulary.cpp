#include "models/speech/canary/vocabulary.h"

#include "models/speech/conformer/config.h"
#include "support/error.h"

namespace earful::canary {

Vocabulary::Vocabulary(ModelFiles& files, std::size_t size)
    : table(files, TokenTable::Spelling::sentence_piece, size),
      no_speech(table.control("<|nospeech|>")) {
    const auto token = [&](const std::string& name) { return table.control("<|" + name + "|>"); };
    for (const std::string& code : conformer::granary_languages()) languages[code] = token(code);

    // The model was trained with this space, which the template of `transformers` leaves out.
    const auto space = table.find("▁");
    if (!space) table.fail_mismatched("it lacks the space");
    before_languages = {*space, token("startofcontext"), token("startoftranscript"),
                        token("emo:undefined")};
    after_languages = {token("pnc"), token("noitn"), token("notimestamp"), token("nodiarize")};

    rules = {size, {token("endoftext"), no_speech}, {}};
    for (const auto& [name, id] : table.added()) {
        if (id < size && name.starts_with("<|") && !rules.is_end(id))
            rules.suppressed.push_back(id);
    }
}

std::vector<Token> Vocabulary::prompt(const DecodeRequest& request) const {
    const auto source = languages.find(request.language);
    if (source == languages.end())
        fail<UsageError>({Remedy::browse(Option::model)}, "this model does not know \"{}\"",
                         request.language);
    std::vector<Token> tokens = before_languages;
    tokens.push_back(source->second);
    tokens.push_back(request.task == Task::translate ? languages.at("en") : source->second);
    tokens.insert(tokens.end(), after_languages.begin(), after_languages.end());
    return tokens;
}

}  // namespace earful::canary

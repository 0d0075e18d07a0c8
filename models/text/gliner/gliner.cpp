#include "models/text/gliner/gliner.h"

#include <cmath>
#include <numeric>

#include "models/layers/text_windows.h"
#include "models/text/gliner/deberta.h"
#include "models/text/gliner/heads.h"
#include "models/tokenizers/sentence_piece.h"
#include "support/error.h"
#include "support/pattern.h"

namespace earful::gliner {
namespace {

using Words = std::span<const TokenisedWord>;

constexpr const char* tokenizer_name = "spm.model";

void check_layout(const Settings& config) {
    if (config.text("span_mode") != "token_level" || config.text("relations_layer") != "none" ||
        config.has("triples_layer") || config.has("labels_encoder") ||
        config.text("subtoken_pooling").value_or("first") != "first" ||
        config.text("words_splitter_type").value_or("whitespace") != "whitespace" ||
        config.index("num_rnn_layers").value_or(1) != 1 || config.flag("fuse_layers") == true ||
        config.flag("embed_ent_token") == false || config.flag("embed_rel_token") == false ||
        config.flag("precomputed_prompts_mode") == true ||
        config.index("hidden_size") != config.section("encoder_config").index("hidden_size"))
        fail({Remedy::browse(Option::model)}, "{} is for a kind of GLiNER other than RelEx base",
             config.path().string());
}

struct Prompt {
    /// Throws UsageError if it leaves the text less than half of a window.
    Prompt(const Settings& config, const SentencePiece& tokenizer, const EntityRequest& request)
        : tokens{tokenizer.token_named("[CLS]")} {
        const auto entity =
            static_cast<Token>(config.size("class_token_index", largest_vocabulary));
        const auto relation =
            static_cast<Token>(config.size("rel_token_index", largest_vocabulary));
        const auto add = [&](Token marker, const std::vector<std::string>& names,
                             std::vector<std::size_t>& rows) {
            for (const std::string& name : names) {
                rows.push_back(tokens.size());
                tokens.push_back(marker);
                std::ranges::copy(tokenizer.encode(name), std::back_inserter(tokens));
            }
            tokens.push_back(entity + 1);  // <<SEP>> lies between the two markers.
        };
        add(entity, request.labels, label_rows);
        add(relation, request.relations, relation_rows);
        const std::size_t most =
            config.section("encoder_config").size("max_position_embeddings", largest_size) / 2;
        if (tokens.size() >= most)
            fail<UsageError>(
                "the labels take {} tokens, and the limit is {}; ask for fewer at a time",
                tokens.size(), most - 1);
    }

    std::vector<Token> tokens;
    std::vector<std::size_t> label_rows;
    std::vector<std::size_t> relation_rows;
};

std::vector<float> rows_at(ConstMatrixView matrix, std::span<const std::size_t> rows) {
    std::vector<float> values;
    for (const std::size_t row : rows)
        values.insert(values.end(), matrix.row(row).begin(), matrix.row(row).end());
    return values;
}

/// With spans in words. An entity scores the least of its start, its end and its words' insides.
std::vector<Entity> candidates_in(ConstMatrixView scores, float threshold) {
    std::vector<Entity> candidates;
    for (std::size_t first = 0; first < scores.rows(); ++first) {
        for (std::size_t label = 0; label < scores.columns() / 3; ++label) {
            float least = scores.row(first)[3 * label];
            for (std::size_t last = first; last < scores.rows(); ++last) {
                least = std::min(least, scores.row(last)[3 * label + 2]);
                if (least <= threshold) break;
                const float end = scores.row(last)[3 * label + 1];
                if (end > threshold)
                    candidates.push_back({{first, last + 1}, label, std::min(least, end)});
            }
        }
    }
    return candidates;
}

class RelationHead {
public:
    RelationHead(const Checkpoint& checkpoint, std::size_t width, Compute& compute)
        : start_(checkpoint, "span_rep_layer.span_rep_layer.project_start", width, compute),
          end_(checkpoint, "span_rep_layer.span_rep_layer.project_end", width, compute),
          span_(checkpoint, "span_rep_layer.span_rep_layer.out_project", width, compute),
          pair_(checkpoint, "pair_rep_layer", width, compute) {}

    /// The entities' spans are in words.
    std::vector<Relation> find(const std::vector<Entity>& entities, ConstMatrixView words,
                               ConstMatrixView labels, float threshold) const {
        const std::size_t width = words.columns();
        const std::vector<float> spans = span_vectors(entities, words);
        const std::vector<float> values = pair_.crossed({spans, width}, {spans, width});
        const ConstMatrixView pairs(values, width);
        std::vector<Relation> relations;
        for (std::size_t pair = 0; pair < pairs.rows(); ++pair) {
            const std::size_t head = pair / entities.size();
            const std::size_t tail = pair % entities.size();
            for (std::size_t label = 0; head != tail && label < labels.rows(); ++label) {
                const auto row = pairs.row(pair);
                const float score =
                    1 / (1 + std::exp(-std::inner_product(row.begin(), row.end(),
                                                          labels.row(label).begin(), 0.0F)));
                if (score > threshold) relations.push_back({head, tail, label, score});
            }
        }
        return relations;
    }

private:
    std::vector<float> span_vectors(const std::vector<Entity>& entities,
                                    ConstMatrixView words) const {
        std::vector<std::size_t> firsts;
        std::vector<std::size_t> lasts;
        for (const Entity& entity : entities) {
            firsts.push_back(entity.span.from);
            lasts.push_back(entity.span.to - 1);
        }
        const auto rectified = [&](const Projection& projection,
                                   const std::vector<std::size_t>& rows) {
            const std::vector<float> chosen = rows_at(words, rows);
            std::vector<float> values = projection({chosen, words.columns()});
            for (float& value : values) value = std::max(0.0F, value);
            return values;
        };
        const std::vector<float> starts = rectified(start_, firsts);
        const std::vector<float> ends = rectified(end_, lasts);
        return span_.in_step({starts, words.columns()}, {ends, words.columns()});
    }

    Projection start_;
    Projection end_;
    PairProjection span_;
    PairProjection pair_;
};

class Finder final : public EntityFinder {
public:
    Finder(const Checkpoint& checkpoint, const Settings& config, SentencePiece tokenizer,
           Prompt prompt, float threshold, Compute& compute)
        : compute_(compute),
          tokenizer_(std::move(tokenizer)),
          closing_(tokenizer_.token_named("[SEP]")),
          prompt_(std::move(prompt)),
          threshold_(threshold),
          encoder_(checkpoint, "token_rep_layer.bert_layer.model", config.section("encoder_config"),
                   compute),
          limits_{encoder_.most_tokens() - prompt_.tokens.size() - 1,
                  config.size("max_len", largest_size)},
          both_ways_(checkpoint, encoder_.width(), compute),
          project_labels_(checkpoint, "prompt_rep_layer", encoder_.width(), compute),
          scorer_(checkpoint, encoder_.width(), compute) {
        if (tokenizer_.size() > encoder_.vocabulary() ||
            std::ranges::max(prompt_.tokens) >= encoder_.vocabulary())
            checkpoint.fail_mismatched("its tokenizer has more tokens than it has");
        if (!prompt_.relation_rows.empty())
            relations_.emplace(checkpoint, encoder_.width(), compute);
    }

    Entities find(std::string_view text, const Cancellation& cancellation) const override {
        static const Pattern word(R"([\p{L}\p{N}_]++(?:-[\p{L}\p{N}_]++)*+|\S)");
        std::vector<TokenisedWord> words;
        for (const TextSpan span : word.find_all(text)) {
            if (auto tokens = tokenizer_.encode(span.in(text)); !tokens.empty())
                words.push_back({span, std::move(tokens)});
        }
        return find_in_windows(std::move(words), limits_, compute_, cancellation,
                               [this](Words window) { return find_in(window); });
    }

private:
    Entities find_in(Words window) const {
        std::vector<Token> tokens = prompt_.tokens;
        std::vector<std::size_t> word_rows;
        for (const TokenisedWord& word : window) {
            word_rows.push_back(tokens.size());
            tokens.insert(tokens.end(), word.tokens.begin(), word.tokens.end());
        }
        tokens.push_back(closing_);
        const auto matrix = [this](const std::vector<float>& values) {
            return ConstMatrixView(values, encoder_.width());
        };
        const std::vector<float> states = encoder_.run(tokens);
        const std::vector<float> words = both_ways_(matrix(rows_at(matrix(states), word_rows)));
        const std::vector<float> labels =
            project_labels_(matrix(rows_at(matrix(states), prompt_.label_rows)));
        std::vector<float> scores = scorer_(matrix(words), matrix(labels));
        compute_.kernels().activate(Activation::sigmoid, scores.data(), scores.size());

        Entities found{
            without_overlaps(candidates_in({scores, 3 * prompt_.label_rows.size()}, threshold_)),
            {}};
        if (relations_ && found.entities.size() > 1)
            found.relations = relations_->find(
                found.entities, matrix(words),
                matrix(rows_at(matrix(states), prompt_.relation_rows)), threshold_);
        for (Entity& entity : found.entities)
            entity.span = {window[entity.span.from].span.from, window[entity.span.to - 1].span.to};
        return found;
    }

    Compute& compute_;
    SentencePiece tokenizer_;
    Token closing_;
    Prompt prompt_;
    float threshold_;
    Deberta encoder_;
    TextWindowLimits limits_;
    BothWays both_ways_;
    Projection project_labels_;
    Scorer scorer_;
    std::optional<RelationHead> relations_;
};

}  // namespace

void fetch(ModelFiles& files) {
    const SentencePiece tokenizer(files.require({tokenizer_name}));
    const Checkpoint checked(require_weights(files));
}

std::unique_ptr<EntityFinder> load(ModelFiles& files, const Settings& config,
                                   const EntityRequest& request, Compute& compute) {
    check_layout(config);
    const SentencePiece tokenizer(files.require({tokenizer_name}));
    const Prompt prompt(config, tokenizer, request);
    return std::make_unique<Finder>(Checkpoint(require_weights(files)), config, tokenizer, prompt,
                                    request.threshold.value_or(0.5F), compute);
}

}  // namespace earful::gliner

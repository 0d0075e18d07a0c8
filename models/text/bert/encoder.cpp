#include "models/text/bert/encoder.h"

#include "models/layers/attention.h"
#include "support/error.h"
#include "support/platform/file.h"

namespace earful::bert {
namespace {

constexpr std::uint64_t largest_vocabulary_file = 16U << 20U;
constexpr std::size_t fewest_positions = 32;

bool is_distilbert(const ModelFiles& files, const Settings& config) {
    const std::string family = config.text("model_type").value_or("unknown");
    if (family != "bert" && family != "distilbert")
        fail({Remedy::browse(Option::model)}, "{} is a model of type \"{}\", which cannot do this",
             files.origin(), family);
    const bool is_distilled = family == "distilbert";
    if (config.text(is_distilled ? "activation" : "hidden_act").value_or("gelu") != "gelu" ||
        config.text("position_embedding_type").value_or("absolute") != "absolute")
        fail({Remedy::browse(Option::model)}, "{} is a variant of BERT that Earful cannot run",
             files.origin());
    return is_distilled;
}

WordPiece tokenizer_of(ModelFiles& files) {
    if (Settings(files.require({"tokenizer_config.json"})).flag("do_lower_case").value_or(true))
        fail("{} reads lower case only, which Earful does not prepare; give a cased model",
             files.origin());
    const auto path = files.require({"vocab.txt"});
    return {read_file(path, largest_vocabulary_file), path.string()};
}

StackConfig::Keys keys_of(const Source& source) {
    return source.is_distilled ? StackConfig::Keys{"n_layers", "dim", "n_heads", "hidden_dim"}
                               : StackConfig::Keys{};
}

PostNormBlock::Names names_of(const Source& source) {
    if (!source.is_distilled) return {};
    return {".attention.q_lin", ".attention.k_lin", ".attention.v_lin", ".attention.out_lin",
            ".sa_layer_norm",   ".ffn.lin1",        ".ffn.lin2",        ".output_layer_norm"};
}

std::size_t vocabulary_of(const Source& source) {
    const std::size_t size = source.config.size("vocab_size", largest_vocabulary);
    if (source.tokenizer.size() > size)
        source.checkpoint.fail_mismatched("vocab.txt has more tokens than it has");
    return size;
}

}  // namespace

Source::Source(ModelFiles& files, Settings settings)
    : config(std::move(settings)),
      is_distilled(is_distilbert(files, config)),
      tokenizer(tokenizer_of(files)),
      checkpoint(require_weights(files)) {}

Encoder::Encoder(const Source& source, Compute& compute)
    : compute_(&compute),
      config_(source.config, keys_of(source)),
      name_(source.is_distilled ? "distilbert" : "bert"),
      most_tokens_(source.config.size("max_position_embeddings", largest_size)),
      epsilon_(static_cast<float>(source.config.number("layer_norm_eps").value_or(1e-12))),
      words_(source.checkpoint, name_ + ".embeddings.word_embeddings", vocabulary_of(source),
             width()),
      positions_(source.checkpoint.read(name_ + ".embeddings.position_embeddings.weight",
                                        {most_tokens_, width()})),
      segments_(source.is_distilled
                    ? std::vector<float>(2 * width())
                    : source.checkpoint.read("bert.embeddings.token_type_embeddings.weight",
                                             {2, width()})),
      norm_(source.checkpoint, name_ + ".embeddings.LayerNorm", width(), compute, epsilon_) {
    if (most_tokens_ < fewest_positions)
        source.checkpoint.fail_mismatched("it has too few positions");
    const PostNormBlock::Names names = names_of(source);
    const std::string stack = name_ + (source.is_distilled ? ".transformer" : ".encoder");
    for (const std::string& block :
         block_names(source.checkpoint, stack, config_, "layer", names.query))
        blocks_.emplace_back(source.checkpoint, block, names, config_, epsilon_, compute);
}

std::vector<float> Encoder::run(std::span<const Token> tokens, std::size_t second_part,
                                const Linear& head) const {
    const std::size_t rows = tokens.size();
    assert(rows <= most_tokens_);
    MatrixScratch states;
    const MatrixView x = states.shaped(rows, width());
    words_.look_up(tokens, x);
    const auto repeated = [&](std::size_t segment, std::size_t count) {
        return ConstMatrixView(&segments_[segment * width()], count, width(), 0);
    };
    add_to(x.slice_rows(0, second_part), repeated(0, second_part));
    add_to(x.slice_rows(second_part, rows - second_part), repeated(1, rows - second_part));
    add_to(x, ConstMatrixView(positions_.data(), rows, width(), width()));
    norm_.apply(x, x);

    KeyValueCache memory(1, config_.attention, rows, CacheUse::encoding, *compute_);
    const auto attend = [&](ConstMatrixView projected, MatrixView output) {
        memory.store(0, 0, projected.slice_columns(width(), 2 * width()));
        attend_to_all(memory, rows, projected.slice_columns(0, width()), output, *compute_);
    };
    MatrixScratch scratch;
    for (const PostNormBlock& block : blocks_) block.forward(x, attend, scratch);
    return head.applied(x);
}

}  // namespace earful::bert

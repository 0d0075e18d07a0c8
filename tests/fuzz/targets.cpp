// A target for each parser that we wrote, chosen by EARFUL_FUZZ_TARGET. Input may be refused with
// an Error; anything else that goes wrong is a finding.

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <map>

#include "features/cmvn.h"
#include "models/checkpoint/onnx_tensors.h"
#include "models/checkpoint/pickle.h"
#include "models/checkpoint/safetensors.h"
#include "models/checkpoint/torch_archive.h"
#include "models/tokenizers/byte_pair_encoder.h"
#include "models/tokenizers/word_piece.h"
#include "pipeline/text/passages.h"
#include "pipeline/text/redaction.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "server/protocols/realtime_settings.h"
#include "server/reading/fields.h"
#include "server/reading/multipart.h"
#include "server/reading/pcm.h"
#include "server/reading/wyoming_events.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

/// In the working folder, which scripts/fuzz makes for each run.
std::filesystem::path as_file(const std::string& name, std::string_view bytes) {
    std::ofstream(name, std::ios::binary) << bytes;
    return name;
}

/// What is read must also survive all that is done with it.
void use(std::string_view bytes, const std::string& path) {
    Observer silent;
    const Document document = parse_document(bytes, path, silent);
    const std::vector<Mark> marks = marks_for(document, {{}, {"hello", "a b"}}, {});
    for (const Passage& passage : best_passages({&document, 1}, "Who said hello?"))
        document.characters_before(sentences_around(document.text(), passage.span).to);
    if (document.transcript() == nullptr) return;
    times_to_silence(document, marks, 0);
    const Transcript redacted = redacted_transcript(document, marks, "");
    for (const TranscriptFormat& format : transcript_formats()) format.write(redacted, {});
}

void read_all(const TensorIndex& tensors) {
    for (const auto& [name, tensor] : tensors) {
        std::size_t count = tensor.type == ElementType::other ? 0 : 1;
        for (const auto size : tensor.shape) count *= size;
        std::vector<float> values(std::min<std::size_t>(count, 64));
        if (count > 0) tensor.read(count - values.size(), values);
    }
}

void checkpoint(std::string_view bytes) {
    if (bytes.starts_with("PK")) return read_all(read_torch_archive(as_file("model.bin", bytes)));
    if (bytes.starts_with("\x80\x02")) return static_cast<void>(Pickle(bytes));
    if (bytes.starts_with(std::string_view("\0B", 2)) || bytes.starts_with(" ["))
        return static_cast<void>(Cmvn(as_file("cmvn.ark", bytes), 80));
    read_all(read_safetensors(as_file("model.safetensors", bytes)));
}

void onnx(std::string_view bytes) {
    read_all(read_onnx_tensors(as_file("model.onnx", bytes)));
}

void tokenizer(std::string_view bytes) {
    const std::string text =
        valid_utf8(bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 300)));
    if (!bytes.starts_with('{')) {
        for (const WordPiece::Piece& piece : WordPiece(bytes, "vocab.txt").encode(text)) {
            if (piece.span.from >= piece.span.to || piece.word.to > text.size()) std::abort();
        }
        return;
    }
    as_file("tokenizer.json", bytes);
    Observer silent;
    const auto files = locate_model(".", silent, Cancellation::never());
    const auto spelling = bytes.size() % 2 == 0 ? TokenTable::Spelling::byte_level
                                                : TokenTable::Spelling::sentence_piece;
    const TokenTable table(*files, spelling, 2000);
    table.bytes(BytePairEncoder(table, R"( ?\S{1,30}|\s)").encode(text));
}

/// Passes on the bytes in pieces of that size.
void in_pieces(std::string_view bytes, std::size_t size,
               const std::function<void(std::string_view)>& push) {
    for (std::size_t at = 0; at < bytes.size(); at += size) push(bytes.substr(at, size));
}

/// The first line is a Content-Type and a query. How the rest is cut up must change nothing.
void form(std::string_view bytes) {
    const std::string head(bytes.substr(0, bytes.find('\n')));
    const auto read = [&](std::size_t size) {
        std::string seen;
        server::MultipartReader reader(head,
                                       {[&](const std::string& name) { seen += '<' + name + '>'; },
                                        [&](std::string_view piece) { seen += piece; }});
        in_pieces(bytes.substr(std::min(bytes.size(), head.size() + 1)), size,
                  [&](auto piece) { reader.push(piece); });
        reader.finish();
        return seen;
    };
    const server::Fields fields(head);
    server::Wish{.model = "", .language = "", .prompt = fields.one("prompt")}.hints();
    if (read(bytes.size() + 1) != read(1 + bytes.size() % 7)) std::abort();
    fields.is_on("stream");
    fields.whole_number("duration");
}

void wyoming(std::string_view bytes) {
    server::WyomingReader reader;
    in_pieces(bytes, 1 + bytes.size() % 97, [&](std::string_view piece) {
        reader.push(piece);
        while (const auto event = reader.next()) server::bytes_of(*event);
    });
}

void realtime(std::string_view bytes) {
    const server::Json event = server::object_in(bytes);
    const auto settings = server::RealtimeSettings().updated(server::object_at(event, "session"));
    server::json_text(settings.as_json());
    parse_term_lists(settings.wish.hints());
    server::PcmReader reader;
    in_pieces(server::base64_decoded(server::text_at(event, "audio")), 3,
              [&](std::string_view piece) { reader.read(piece, settings.format); });
}

using Target = void (*)(std::string_view);

Target chosen_target() {
    const std::map<std::string, Target> targets{
        {"subtitles", [](std::string_view bytes) { use(bytes, "input.txt"); }},
        {"transcript", [](std::string_view bytes) { use(bytes, "input.json"); }},
        {"checkpoint", checkpoint},
        {"form", form},
        {"wyoming", wyoming},
        {"realtime", realtime},
        {"onnx", onnx},
        {"tokenizer", tokenizer}};
    return targets.at(environment("EARFUL_FUZZ_TARGET").value_or(""));
}

}  // namespace
}  // namespace earful

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    static const auto target = earful::chosen_target();
    target({reinterpret_cast<const char*>(data), size});
    return 0;
} catch (const earful::Error&) {
    return 0;
}

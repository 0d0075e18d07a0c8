// The native half of the Python package. It takes and gives plain values, which the other half
// checks and dresses; earful/_native.pyi has the types.

#include <earful/live.h>
#include <earful/speakers.h>
#include <earful/speech.h>
#include <earful/transcriber.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "../conversions.h"
#include "app/cli/program.h"
#include "attendant.h"
#include "pipeline/jobs/saved_files.h"
#include "pipeline/style/term_list.h"
#include "pipeline/text/changed_names.h"
#include "pipeline/text/known_talks.h"
#include "pipeline/text/path_names.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::python {
namespace {

namespace nb = nanobind;

template <class Value>
using Buffer = nb::ndarray<const Value, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// For paths, which need not be text.
std::string bytes_of(nb::handle value) {
    const auto bytes = nb::cast<nb::bytes>(value);
    return {bytes.c_str(), bytes.size()};
}

/// Reads the attributes of a Python object.
class Fields {
public:
    explicit Fields(nb::handle object) : object_(object) {}

    template <class Value>
    void read(const char* name, Value& into) const {
        into = nb::cast<Value>(object_.attr(name));
    }
    void read_path(const char* name, std::string& into) const {
        into = bytes_of(object_.attr(name));
    }

private:
    nb::handle object_;
};

/// An `earful._audio.Source`, with a hold on its memory.
struct HeldAudio {
    explicit HeldAudio(nb::handle source) {
        const Fields fields(source);
        if (!source.attr("path").is_none()) {
            audio.content = v1::Audio::Path{bytes_of(source.attr("path"))};
        } else if (!source.attr("encoded").is_none()) {
            fields.read("encoded", encoded);
            audio.content =
                v1::Audio::Bytes{{reinterpret_cast<const char*>(encoded.data()), encoded.size()}};
        } else {
            fields.read("samples", samples);
            audio.content = v1::Audio::Samples{{samples.data(), samples.size()},
                                               nb::cast<int>(source.attr("rate")),
                                               nb::cast<int>(source.attr("channels"))};
        }
        fields.read("track", audio.track);
        fields.read("split", audio.split_channels);
        fields.read("start", audio.start);
        fields.read("end", audio.end);
    }

    Buffer<std::uint8_t> encoded;
    Buffer<float> samples;
    v1::Audio audio;
};

/// What files and streams share, from an `earful._settings.Settings`.
template <class Options>
Options options_in(const Fields& fields) {
    Options options;
    fields.read_path("model", options.model);
    fields.read_path("vad", options.vad);
    fields.read("language", options.language);
    fields.read("hints", options.hints);
    fields.read("style", options.style);
    fields.read("threads", options.threads);
    fields.read("precision", options.precision);
    return options;
}

v1::Transcriber make_transcriber(nb::handle settings, nb::handle listener) {
    const Fields fields(settings);
    auto options = options_in<v1::TranscriberOptions>(fields);
    fields.read("translate", options.translate);
    fields.read("beam", options.beam);
    fields.read("timing", options.timing);
    fields.read_path("aligner", options.aligner);
    fields.read("batch_size", options.batch_size);
    fields.read("speakers", options.speakers);
    fields.read("fewest_speakers", options.speaker_count);
    fields.read("most_speakers", options.most_speakers);
    fields.read_path("voices", options.voices);
    std::optional<v1::Transcriber> made;
    Attendant(listener).run([&](const v1::Watch& watch) { made.emplace(options, watch); });
    return std::move(made).value();
}

std::string transcribe(v1::Transcriber& transcriber, nb::handle source, nb::handle listener) {
    const HeldAudio held(source);
    std::string json;
    Attendant(listener).run([&](const v1::Watch& watch) {
        json = transcriber.transcribe(held.audio, watch).format("json");
    });
    return json;
}

/// The content, and any warnings. `text` and `speakers` are those before any edits. `path` is
/// where it will be saved, if anywhere, and `origin` the file that it came from.
nb::tuple format_transcript(const std::string& json, const std::string& text,
                            const std::vector<std::string>& speakers, const std::string& name,
                            const nb::bytes& path, const nb::bytes& origin) {
    const std::string target = bytes_of(path);
    const std::string source = bytes_of(origin);
    std::string content;
    WarningList warnings;
    {
        const nb::gil_scoped_release released;
        content = api::guarded([&] {
            Transcript transcript = parse_transcript(json, "the transcript", warnings);
            find_names_changed_from(text, {speakers.begin(), speakers.end()}, transcript, warnings);
            if (!target.empty()) {
                recall_names_in_paths(transcript, job_name_of(target));
                if (names_gone_from(transcript).empty()) {
                    remember_names_of(transcript);
                } else {
                    note_names_in_paths(transcript, job_name_of(target));
                }
                warn_of_files_around(target, source, transcript, warnings);
            }
            return without_stray_names(std::move(transcript), find_transcript_format(name), {},
                                       warnings);
        });
    }
    return nb::make_tuple(nb::bytes(content.data(), content.size()), warnings.all);
}

/// Its JSON, any warnings and notices, and the file's fingerprint.
nb::tuple read_transcript(const nb::bytes& path) {
    const std::string name = bytes_of(path);
    std::string json;
    std::string fingerprint;
    v1::Transcript transcript;
    {
        const nb::gil_scoped_release released;
        if (is_file(name))
            fingerprint = api::guarded([&] { return fingerprint_of_contents(name); });
        transcript = v1::Transcript::read(name);
        json = transcript.format("json");
    }
    return nb::make_tuple(json, transcript.warnings, transcript.notices, fingerprint);
}

/// It is no more readable than `source`, if there was one. One that has gone may have been private.
/// `read` is the fingerprint of a file whose edits the content has. Returns any warnings.
std::vector<std::string> save_file(const nb::bytes& path, const nb::bytes& content,
                                   const nb::bytes& source, const std::vector<std::string>& owners,
                                   const std::string& read) try {
    const std::string target = bytes_of(path);
    const std::string origin = bytes_of(source);
    const bool has_gone = !origin.empty() && !is_there(origin);
    const auto kept = save_keeping_edits(
        target, bytes_of(content), has_gone ? Audience::owner_only() : Audience::of(origin), owners,
        [&](const std::string& found) { return found == read || is_as_transcribed(target); });
    if (!kept) return {};
    return {valid_utf8(set_aside_warning(target, *kept))};
} catch (const Error& error) {
    throw v1::Error(error.what());
}

nb::list find_speech(nb::handle source, nb::handle settings, nb::handle listener) {
    const HeldAudio held(source);
    const Fields fields(settings);
    v1::SpeechOptions options;
    fields.read("preset", options.preset);
    fields.read("threshold", options.threshold);
    fields.read("min_speech", options.min_speech);
    fields.read("min_silence", options.min_silence);
    fields.read("pad_before", options.pad_before);
    fields.read("pad_after", options.pad_after);
    fields.read("max_segment", options.max_segment);
    fields.read_path("vad", options.vad);
    std::vector<v1::Speech> found;
    Attendant(listener).run(
        [&](const v1::Watch& watch) { found = v1::find_speech(held.audio, options, watch); });
    nb::list rows;
    for (const auto& [start, end] : found) rows.append(nb::make_tuple(start, end));
    return rows;
}

nb::list find_speakers(nb::handle source, nb::handle settings, nb::handle listener) {
    const HeldAudio held(source);
    const Fields fields(settings);
    v1::SpeakerOptions options;
    fields.read("fewest_speakers", options.fewest);
    fields.read("most_speakers", options.most);
    fields.read_path("voices", options.voices);
    fields.read("threads", options.threads);
    std::vector<v1::Turn> found;
    Attendant(listener).run(
        [&](const v1::Watch& watch) { found = v1::find_speakers(held.audio, options, watch); });
    nb::list rows;
    for (const auto& [start, end, speaker] : found)
        rows.append(nb::make_tuple(start, end, as_text(speaker)));
    return rows;
}

v1::Live make_live(nb::handle settings, const std::string& device, int push_rate) {
    auto options = options_in<v1::LiveOptions>(Fields(settings));
    options.device = device;
    options.push_rate = push_rate;
    const nb::gil_scoped_release released;
    return v1::Live(options);
}

/// None once it is over.
nb::object next_events(v1::Live& live, double seconds) {
    std::optional<std::vector<v1::LiveEvent>> events;
    {
        const nb::gil_scoped_release released;
        events = live.next(seconds);
    }
    if (!events) return nb::none();
    nb::list rows;
    for (const v1::LiveEvent& event : *events) {
        nb::list words;
        for (const auto& [text, start, end, probability] : event.words)
            words.append(nb::make_tuple(as_text(text), start, end, probability));
        rows.append(nb::make_tuple(static_cast<int>(event.type), as_text(event.text), event.start,
                                   event.end, words, event.is_warning));
    }
    return rows;
}

int run_command(const nb::list& typed) {
    std::vector<std::string> arguments;
    for (const nb::handle one : typed) arguments.push_back(bytes_of(one));
    std::vector<const char*> pointers;
    pointers.reserve(arguments.size());
    for (const std::string& argument : arguments) pointers.push_back(argument.c_str());
    return cli::run_command_line(static_cast<int>(pointers.size()), pointers.data());
}

void translate_error(const std::exception_ptr& thrown, void* /*unused*/) {
    const auto raise = [](const char* kind, const v1::Error& error) {
        const nb::object type = nb::module_::import_("earful._errors").attr(kind);
        PyErr_SetObject(type.ptr(), as_text(error.what()).ptr());
    };
    try {
        std::rethrow_exception(thrown);
    } catch (const v1::InvalidOption& error) {
        raise("OptionError", error);
    } catch (const v1::Error& error) {
        raise("Error", error);
    }
}

}  // namespace

void define(nb::module_& module) {
    // Objects that a program still holds as it ends are no fault.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate_error);
    const nb::call_guard<nb::gil_scoped_release> released;
    module.attr("version") = EARFUL_VERSION;
    nb::class_<v1::Transcriber>(module, "Transcriber").def("transcribe", transcribe);
    nb::class_<v1::Live>(module, "Live")
        .def("push",
             [](v1::Live& live, const Buffer<float>& samples) {
                 const nb::gil_scoped_release unheld;
                 live.push({samples.data(), samples.size()});
             })
        .def("stop", &v1::Live::stop, released)
        .def("next", next_events);
    module.def("make_transcriber", make_transcriber)
        .def("make_live", make_live)
        .def("find_speech", find_speech)
        .def("find_speakers", find_speakers)
        .def("format_transcript", format_transcript)
        .def("read_transcript", read_transcript)
        .def("save_file", save_file)
        .def("has_arrow", [](const std::string& text) { return has_arrow(text); })
        .def("run_command", run_command, nb::arg("arguments"));
}

}  // namespace earful::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): nanobind's macro declares it.
NB_MODULE(_native, module) {
    earful::python::define(module);
}

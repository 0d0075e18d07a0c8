#include "pipeline/jobs/input_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/error.h"
#include "support/pattern.h"
#include "support/platform/file.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t largest_list = 256U << 20U;

bool is_media(const fs::path& path) {
    constexpr std::string_view extensions =
        " .3g2 .3ga .3gp .aac .ac3 .afc .aif .aifc .aiff .alac .amr .ape .asf .au .avi .awb .bwf "
        ".caf .dss .dts .dv .eac3 .f4v .flac .flv .gsm .m2ts .m4a .m4b .m4v .mka .mkv .mov .mp2 "
        ".mp3 .mp4 .mpa .mpc .mpeg .mpg .mpga .mts .mxf .oga .ogg .ogv .opus .qt .ra .rf64 .rm "
        ".rmvb .snd .sph .spx .ts .tta .vob .voc .w64 .wav .wave .weba .webm .wma .wmv .wv ";
    return extensions.find(' ' + extension_of_file(path) + ' ') != std::string_view::npos;
}

fs::path whole_path(const fs::path& path) {
    std::error_code ignored;
    const fs::path whole = fs::absolute(path, ignored).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

/// `within` is the real path of each folder that leads here, so that a link cannot make a loop.
void walk(const fs::path& folder, const fs::path& name, std::vector<fs::path> within,
          InputList& list) {
    std::error_code error;
    within.push_back(fs::canonical(folder, error));
    if (std::ranges::count(within, within.back()) > 1) return;
    std::vector<fs::path> entries;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (!entry->path().filename().string().starts_with('.')) entries.push_back(entry->path());
    }
    if (error)
        list.problems.push_back(fmt::format("cannot read the folder {}: {}; check its permissions",
                                            folder.string(), error.message()));
    std::ranges::sort(entries);
    for (const fs::path& entry : entries) {
        const auto status = fs::status(entry, error);
        if (fs::is_directory(status)) {
            walk(entry, name / entry.filename(), within, list);
        } else if (is_media(entry) && !fs::is_other(status)) {
            list.inputs.push_back({entry.string(), name / entry.stem()});
        } else {
            ++list.other_files;
        }
    }
}

/// Case is ignored, as some disks ignore it.
std::vector<std::vector<Input*>> clashes(std::vector<Input>& inputs) {
    std::map<std::string, std::vector<Input*>> by_name;
    static const Pattern capital(R"(\p{Lu})");
    for (Input& input : inputs) {
        const std::string name = input.name.string();
        by_name[valid_utf8(name) == name ? capital.replaced(name, spoken_form)
                                         : ascii_lowercase(name)]
            .push_back(&input);
    }
    std::vector<std::vector<Input*>> groups;
    for (auto& [name, group] : by_name) {
        if (group.size() > 1) groups.push_back(std::move(group));
    }
    return groups;
}

void add_folders(const std::vector<Input*>& group) {
    fs::path common = whole_path(group.front()->path).parent_path();
    for (const Input* input : group) {
        if (whole_path(input->path).root_name() != common.root_name()) return;  // Another drive.
        while (*whole_path(input->path).lexically_relative(common).begin() == "..")
            common = common.parent_path();
    }
    const auto is_in_common = [&](const Input* input) {
        return whole_path(input->path).parent_path() == common;
    };
    if (std::ranges::all_of(group, is_in_common)) return;
    for (Input* input : group) {
        if (input->path != "-")
            input->name = whole_path(input->path).lexically_relative(common).replace_extension();
    }
}

void make_names_unique(std::vector<Input>& inputs) {
    for (const auto& group : clashes(inputs)) add_folders(group);
    for (const auto& group : clashes(inputs)) {
        for (Input* input : group) input->name += fs::path(input->path).extension();
    }
    for (auto groups = clashes(inputs); !groups.empty(); groups = clashes(inputs)) {
        for (const auto& group : groups) {
            for (std::size_t i = 1; i < group.size(); ++i)
                group[i]->name += fmt::format("-{}", i + 1);
        }
    }
}

/// In UTF-16 each Latin character has a NUL beside it, so every slash would name the whole disk.
std::vector<std::string> paths_between_nuls(const std::string& text, const std::string& list) {
    std::vector<std::string> paths = split(text, '\0');
    const auto are_letters = [](const auto& a, const auto& b) { return a.size() + b.size() == 2; };
    if (text.starts_with('\0') || std::ranges::adjacent_find(paths, are_letters) != paths.end() ||
        std::ranges::count(paths, "/") > 0)
        fail("{} looks like UTF-16 without a byte-order mark; save the list as UTF-8",
             list == "-" ? "standard input" : list);
    return paths;
}

}  // namespace

InputList list_inputs(const std::vector<std::string>& typed) {
    InputList list;
    for (const std::string& path : typed) {
        if (path != "-" && is_folder(path)) {
            list.has_folders = true;
            walk(path, typed.size() == 1 ? fs::path() : whole_path(path).filename(), {}, list);
        } else {
            list.inputs.push_back({path, path == "-" ? "stdin" : fs::path(path).stem()});
        }
    }
    std::set<fs::path> seen;
    std::erase_if(list.inputs,
                  [&](const Input& input) { return !seen.insert(whole_path(input.path)).second; });
    make_names_unique(list.inputs);
    return list;
}

std::vector<fs::path> possible_names_of(const std::string& path) {
    if (path == "-") return {};
    const fs::path whole = whole_path(path);
    std::vector<fs::path> own{whole.stem(), whole.filename(), whole.stem() += "-2"};
    if (is_media(whole.stem())) own.push_back(whole.stem().stem());  // It is a result itself.
    std::vector<fs::path> names;
    for (fs::path above = whole.parent_path();; above = above.parent_path()) {
        for (fs::path& name : own) {
            names.push_back(name);
            name = above.filename() / name;
        }
        if (!above.has_relative_path()) return names;
    }
}

std::vector<std::string> read_path_list(const std::string& path) {
    const std::string text = read_text_file(path, largest_list);
    if (text.find('\0') != std::string::npos) return paths_between_nuls(text, path);
    std::vector<std::string> paths = lines_of(text);
    // Editors leave spaces, and file managers add quotes. A name that really has them wins.
    for (std::string& line : paths) {
        if (is_there(line)) continue;
        line = std::string(trim(line));
        if (line.size() > 2 && line.starts_with('"') && line.ends_with('"'))
            line = line.substr(1, line.size() - 2);
    }
    return paths;
}

}  // namespace earful

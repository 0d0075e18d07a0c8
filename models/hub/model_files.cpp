#include "models/hub/model_files.h"

#include <algorithm>

#include "models/checkpoint/settings.h"
#include "models/checkpoint/tensor.h"
#include "models/hub/catalogue.h"
#include "models/hub/hub_cache.h"
#include "models/hub/hub_client.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/platform/file.h"
#include "support/platform/system.h"
#include "support/text.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

class FolderFiles final : public ModelFiles {
public:
    explicit FolderFiles(fs::path folder) : folder_(std::move(folder)) {}

    std::string origin() const override { return folder_.string(); }
    std::optional<fs::path> local(const std::string& name) const override {
        if (!is_file(folder_ / name)) return std::nullopt;
        return folder_ / name;
    }

private:
    std::optional<fs::path> download(const std::string& /*name*/) override { return std::nullopt; }

    fs::path folder_;
};

class HubFiles final : public ModelFiles {
public:
    /// `entry` is null if the catalogue lacks the model.
    HubFiles(const std::string& repository, const CatalogueEntry* entry, Observer& observer,
             const Cancellation& cancellation)
        : repository_(repository),
          folder_(entry != nullptr ? entry->folder : ""),
          file_(entry != nullptr ? entry->file : ""),
          pinned_(entry != nullptr && entry->pinned ? &*entry->pinned : nullptr),
          cache_(repository),
          observer_(observer),
          cancellation_(cancellation) {}

    std::string origin() const override { return repository_; }
    std::optional<fs::path> local(const std::string& name) const override {
        return cache_.find(name);
    }

    void update() {
        if (!is_whole()) return;
        prepare();
        follow_main();
        if (folder_.empty() && file_.empty()) require_weights(*this);
        save_commit();
    }

private:
    std::string in_folder(const char* name) const { return (folder_ / name).generic_string(); }

    bool is_whole() const {
        if (!file_.empty()) return local(file_).has_value();
        return folder_.empty()
                   ? has_local_weights(*this)
                   : local(in_folder("model.safetensors")) || local(in_folder("model.pth.tar"));
    }

    // A whole model needs no network. A part of one may be of a commit that never had the rest.
    void prepare() override {
        if (was_whole_) return;
        was_whole_ = is_whole();
        if (!*was_whole_ && cache_.commit()) follow_main();
    }

    void follow_main() {
        const std::string usual = folder_.empty() ? "config.json" : in_folder("cmvn.ark");
        client().follow_main(file_.empty() ? usual : file_);
        save_commit();
    }

    std::optional<fs::path> download(const std::string& name) override {
        if (cache_.known_absent(name)) return std::nullopt;
        auto path = client().download(name);
        save_commit();
        return path;
    }

    void save_commit() {
        if (was_whole_ == false || is_whole()) cache_.save_commit();
    }

    /// Made on first need: starting TLS takes time.
    HubClient& client() {
        return client_ ? *client_
                       : client_.emplace(repository_, pinned_, cache_, observer_, cancellation_);
    }

    std::string repository_;
    fs::path folder_;   ///< Where a gate lies in its repository.
    std::string file_;  ///< If the model is a single one.
    const PinnedFile* pinned_;
    HubCache cache_;
    Observer& observer_;
    const Cancellation& cancellation_;
    std::optional<bool> was_whole_;  ///< When it was first used.
    std::optional<HubClient> client_;
};

/// Letters, digits and "._-", not starting with a dot: safe in both a path and a URL.
bool is_plain_name(std::string_view name) {
    return !name.empty() && name.front() != '.' && std::ranges::all_of(name, [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.' || c == '_' || c == '-';
    });
}

bool is_hub_id(std::string_view model) {
    const auto slash = model.find('/');
    return slash != std::string_view::npos && is_plain_name(model.substr(0, slash)) &&
           is_plain_name(model.substr(slash + 1)) && model.find("--") == std::string_view::npos;
}

std::vector<std::string> weight_file_names() {
    return {"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin",
            "pytorch_model.bin.index.json"};
}

/// The files that `entry` stands for: itself, or the shards that it lists.
std::vector<std::string> shard_names(const fs::path& entry) {
    if (entry.extension() != ".json") return {entry.filename().string()};
    auto names = Settings(entry).distinct_values("weight_map");
    if (!std::ranges::all_of(names, is_plain_name)) {
        fail_damaged(entry, "names a shard outside its folder");
    }
    return names;
}

}  // namespace

fs::path ModelFiles::require(const std::vector<std::string>& alternatives) {
    prepare();
    for (const auto& name : alternatives) {
        if (auto path = local(name)) return *used_.insert(*path).first;
    }
    for (const auto& name : alternatives) {
        if (auto path = download(name)) return *used_.insert(*path).first;
    }
    fail("{} has no {}; check the model's name, and that it is complete", origin(),
         join(alternatives, " or "));
}

std::optional<fs::path> ModelFiles::optional(const std::string& name) {
    prepare();
    auto path = local(name);
    if (!path && !has_local_weights(*this)) path = download(name);
    if (path) used_.insert(*path);
    return path;
}

std::string ModelFiles::identity() const {
    std::string all;
    for (const fs::path& path : used_) {
        // The Hub's cache names a file by its hash, which is the same on every machine.
        std::error_code ignored;
        const fs::path target = fs::read_symlink(path, ignored);
        const bool is_blob = target.parent_path().filename() == "blobs";
        all += is_blob ? target.filename().string() : fingerprint_of_file(path);
    }
    return fingerprint_of(all);
}

std::string repository_of(const std::string& model) {
    if (const CatalogueEntry* entry = find_in_catalogue(model)) return entry->repository;
    if (is_hub_id(model)) return model;
    for (const CatalogueEntry& entry : catalogue()) {
        if (entry.name.ends_with("-" + model) || entry.name.starts_with(model + "-")) {
            fail<UsageError>("there is no model \"{}\"; did you mean {}?", model, entry.name);
        }
    }
    fail<UsageError>({Remedy::browse(Option::model)},
                     "the model \"{}\" is not a known name, a folder or a Hub id", model);
}

std::unique_ptr<ModelFiles> locate_model(const std::string& model, Observer& observer,
                                         const Cancellation& cancellation) {
    if (find_in_catalogue(model) == nullptr && is_folder(model)) {
        return std::make_unique<FolderFiles>(model);
    }
    const std::string repository = repository_of(model);
    for (const fs::path root :
         split(environment("EARFUL_MODEL_PATH").value_or(""), on_windows ? ';' : ':')) {
        if (is_folder(root / repository)) return std::make_unique<FolderFiles>(root / repository);
    }
    return std::make_unique<HubFiles>(repository, find_in_catalogue(model), observer, cancellation);
}

void update_model(const std::string& model, Observer& observer, const Cancellation& cancellation) {
    const auto files = locate_model(model, observer, cancellation);
    try {
        if (auto* cached = dynamic_cast<HubFiles*>(files.get())) cached->update();
    } catch (const Error& error) {
        observer.warning(fmt::format("{} stays as it is in the cache: {}", model, error.what()));
    }
}

std::vector<fs::path> require_weights(ModelFiles& files) {
    std::vector<fs::path> shards;
    for (const auto& name : shard_names(files.require(weight_file_names()))) {
        shards.push_back(files.require({name}));
    }
    return shards;
}

bool has_local_weights(const ModelFiles& files) {
    for (const auto& entry : weight_file_names()) {
        if (const auto path = files.local(entry)) {
            const auto names = shard_names(*path);
            return std::ranges::all_of(
                names, [&](const std::string& name) { return files.local(name).has_value(); });
        }
    }
    return false;
}

}  // namespace earful

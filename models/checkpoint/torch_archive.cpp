#include "models/checkpoint/torch_archive.h"

#include <archive.h>
#include <archive_entry.h>

#include "models/checkpoint/pickle.h"
#include "support/error.h"

namespace earful {
namespace {

using Kind = PickleValue::Kind;
/// By path below the archive's one root folder, whose name varies.
using Members = std::map<std::string, std::shared_ptr<const std::string>>;

constexpr std::size_t largest_pickle = 16U << 20U;
constexpr std::size_t most_dimensions = 8;

// The errors thrown below read on from the file's name.

Members read_members(const File& file) {
    const std::unique_ptr<archive, int (*)(archive*)> zip(archive_read_new(), archive_read_free);
    if (!zip) throw std::bad_alloc();
    archive_read_support_format_zip_seekable(zip.get());
    if (archive_read_open_fd(zip.get(), file.descriptor(), 1U << 20U) != ARCHIVE_OK) {
        fail("is truncated, or is not a zip from torch.save");
    }
    Members members;
    std::uint64_t budget = 4 * file.size();  // Weights hardly compress; a zip bomb does.
    archive_entry* entry = nullptr;
    for (int status = 0; (status = archive_read_next_header(zip.get(), &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN) fail("is a damaged zip");
        const auto size = static_cast<std::uint64_t>(archive_entry_size(entry));
        if (size > budget) fail("unpacks to far more than its size");
        budget -= size;
        std::string bytes(size + 1, '\0');  // Reading to the very end checks the CRC.
        if (archive_read_data(zip.get(), bytes.data(), size + 1) != static_cast<la_ssize_t>(size)) {
            fail("is a damaged zip");
        }
        bytes.pop_back();
        const char* path = archive_entry_pathname(entry);
        const std::string name = path != nullptr ? path : "";
        members[name.substr(name.find('/') + 1)] = std::make_shared<std::string>(std::move(bytes));
    }
    return members;
}

const std::shared_ptr<const std::string>& member(const Members& members, const std::string& name) {
    const auto found = members.find(name);
    if (found == members.end()) fail("lacks its member {}", name);
    return found->second;
}

const PickleValue& item(const PickleValue& parent, std::size_t index, Kind kind) {
    if (index >= parent.items.size() || parent.items[index]->kind != kind) {
        fail("describes a tensor in an unknown way");
    }
    return *parent.items[index];
}

std::size_t size_item(const PickleValue& parent, std::size_t index) {
    const std::int64_t value = item(parent, index, Kind::integer).integer;
    if (value < 0) fail("gives a tensor a negative size");
    return static_cast<std::size_t>(value);
}

Shape sizes_item(const PickleValue& parent, std::size_t index) {
    const PickleValue& tuple = item(parent, index, Kind::sequence);
    if (tuple.items.size() > most_dimensions) fail("gives a tensor too many dimensions");
    Shape sizes;
    for (std::size_t i = 0; i < tuple.items.size(); ++i) sizes.push_back(size_item(tuple, i));
    return sizes;
}

ElementType storage_type(const std::string& storage) {
    if (storage == "torch.FloatStorage") return ElementType::f32;
    if (storage == "torch.HalfStorage") return ElementType::f16;
    return storage == "torch.BFloat16Storage" ? ElementType::bf16 : ElementType::other;
}

bool is_contiguous(const Shape& shape, const Shape& strides) {
    std::size_t expected = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; expected *= shape[axis]) {
        if (shape[axis] > 1 && strides[axis] != expected) return false;
    }
    return true;
}

/// Whether a view that starts at `first` stays within `stored` elements.
bool fits(const Shape& shape, const Shape& strides, std::size_t first, std::size_t stored) {
    if (first >= stored) return false;
    std::size_t room = stored - 1 - first;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] < 2) continue;
        if (strides[axis] > room / (shape[axis] - 1)) return false;
        room -= strides[axis] * (shape[axis] - 1);
    }
    return true;
}

std::string gathered(const Tensor& view, const Shape& strides, std::size_t count,
                     std::size_t width) {
    std::string bytes;
    bytes.reserve(count * width);
    for (std::size_t element = 0; element < count; ++element) {
        std::size_t place = 0;
        for (std::size_t axis = strides.size(), rest = element; axis-- > 0;
             rest /= view.shape[axis]) {
            place += rest % view.shape[axis] * strides[axis];
        }
        bytes.append(*view.memory, view.offset + place * width, width);
    }
    return bytes;
}

/// `call` is _rebuild_tensor_v2(storage, offset, shape, strides, ...), and the storage is
/// ("storage", type, key, device, size). Copies of views are taken out of `copy_budget`.
Tensor rebuild(const PickleValue& call, const Members& members, std::uint64_t& copy_budget) {
    const PickleValue& storage = item(call, 0, Kind::persistent);
    Tensor tensor;
    tensor.shape = sizes_item(call, 2);
    tensor.type = storage_type(item(storage, 1, Kind::global).text);
    tensor.memory = member(members, "data/" + item(storage, 2, Kind::string).text);
    const auto count = element_count(tensor.shape);
    if (tensor.type == ElementType::other || count == 0U) return tensor;

    const std::size_t width = tensor.type == ElementType::f32 ? 4 : 2;
    const std::size_t first = size_item(call, 1);
    const Shape strides = sizes_item(call, 3);
    if (!count || strides.size() != tensor.shape.size() ||
        !fits(tensor.shape, strides, first, tensor.memory->size() / width)) {
        fail("describes a tensor that lies outside its data");
    }
    tensor.offset = first * width;
    if (is_contiguous(tensor.shape, strides)) return tensor;

    if (*count * width > copy_budget) fail("unpacks to far more than its size");
    copy_budget -= *count * width;
    tensor.memory = std::make_shared<std::string>(gathered(tensor, strides, *count, width));
    tensor.offset = 0;
    return tensor;
}

const PickleValue& state_dictionary(const PickleValue& root) {
    if (root.kind != Kind::dictionary) fail("holds no dictionary of weights");
    for (std::size_t i = 0; i < root.items.size(); i += 2) {
        const std::string& key = root.items[i]->text;
        if (root.items[i + 1]->kind != Kind::dictionary) continue;
        if (key == "model_state_dict" || key == "state_dict") return *root.items[i + 1];
    }
    return root;  // NOLINT(bugprone-return-const-ref-from-parameter): the caller owns the tree.
}

TensorIndex read_tensors(const File& file) {
    const Members members = read_members(file);
    if (members.contains("byteorder") && *members.at("byteorder") != "little")
        fail("is big-endian");
    const std::string& index = *member(members, "data.pkl");
    if (index.size() > largest_pickle) fail("holds a pickle of over {} bytes", largest_pickle);
    const Pickle pickle(index);

    TensorIndex tensors;
    std::uint64_t copy_budget = 4 * file.size();
    const auto& entries = state_dictionary(pickle.root()).items;
    for (std::size_t i = 0; i < entries.size(); i += 2) {
        const PickleValue* value = entries[i + 1];
        if (value->kind != Kind::call) continue;
        if (value->text == "torch._utils._rebuild_parameter") value = &item(*value, 0, Kind::call);
        if (value->text != "torch._utils._rebuild_tensor_v2") continue;
        tensors[entries[i]->text] = rebuild(*value, members, copy_budget);
    }
    return tensors;
}

}  // namespace

TensorIndex read_torch_archive(const std::filesystem::path& path) {
    const auto file = std::make_shared<const File>(path);
    try {
        TensorIndex tensors = read_tensors(*file);
        for (auto& [name, tensor] : tensors) tensor.file = file;
        return tensors;
    } catch (const Error& cause) {
        fail_damaged(path, cause.what());
    }
}

}  // namespace earful

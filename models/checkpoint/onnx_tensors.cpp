#include "models/checkpoint/onnx_tensors.h"

#include <protozero/pbf_reader.hpp>

namespace earful {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;

constexpr std::uint64_t largest_onnx = 256U << 20U;

// The fields' numbers are from onnx.proto.
constexpr std::uint32_t bytes_field(std::uint32_t number) {
    return protozero::tag_and_type(number, pbf_wire_type::length_delimited);
}
constexpr std::uint32_t number_field(std::uint32_t number) {
    return protozero::tag_and_type(number, pbf_wire_type::varint);
}

/// A tensor that is not raw 32-bit floats of the stated shape gets the type `other`.
void add_onnx_tensor(pbf_reader message, Tensor tensor, TensorIndex& tensors) {
    constexpr std::uint64_t float_type = 1;
    std::string name;
    std::uint64_t type = 0;
    protozero::data_view values;
    while (message.next()) {
        switch (message.tag_and_type()) {
            case number_field(1):
                tensor.shape.push_back(message.get_uint64());
                break;
            case bytes_field(1):
                for (const auto size : message.get_packed_uint64()) tensor.shape.push_back(size);
                break;
            case number_field(2):
                type = message.get_uint64();
                break;
            case bytes_field(8):
                name = message.get_string();
                break;
            case bytes_field(9):
                values = message.get_view();
                break;
            default:
                message.skip();
        }
    }
    if (type == float_type && !values.empty() &&
        element_count(tensor.shape).value_or(0) * sizeof(float) == values.size()) {
        tensor.type = ElementType::f32;
        tensor.offset = static_cast<std::uint64_t>(values.data() - tensor.memory->data());
    }
    tensors[name] = std::move(tensor);
}

}  // namespace

TensorIndex read_onnx_tensors(const std::filesystem::path& path) try {
    Tensor blank;
    blank.file = std::make_shared<const File>(path);
    blank.memory = std::make_shared<const std::string>(read_file(path, largest_onnx));
    TensorIndex tensors;
    for (pbf_reader model(*blank.memory); model.next(7, pbf_wire_type::length_delimited);) {
        for (pbf_reader graph = model.get_message();
             graph.next(5, pbf_wire_type::length_delimited);)
            add_onnx_tensor(graph.get_message(), blank, tensors);
    }
    return tensors;
} catch (const protozero::exception&) {
    fail_damaged(path, "is truncated, or is not an ONNX model");
}

}  // namespace earful

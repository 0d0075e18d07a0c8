#include "models/checkpoint/pickle.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_map>

#include "support/error.h"

namespace earful {
namespace {

using Kind = PickleValue::Kind;
using Items = std::vector<PickleValue*>;

constexpr std::size_t most_values = 2'000'000;  // A tensor takes about twenty.
constexpr std::size_t most_arguments = 16;

[[noreturn]] void fail_malformed() {
    fail("holds a damaged pickle");
}

bool is_allowed(std::string_view global) {
    constexpr std::array<std::string_view, 4> allowed{
        "argparse.Namespace", "collections.OrderedDict", "torch._utils._rebuild_tensor_v2",
        "torch._utils._rebuild_parameter"};
    constexpr std::array<std::string_view, 10> storages{
        "Float", "Half", "BFloat16", "Double", "Long", "Int", "Short", "Char", "Byte", "Bool"};
    return std::ranges::find(allowed, global) != allowed.end() ||
           std::ranges::any_of(storages, [&](std::string_view element) {
               return global == fmt::format("torch.{}Storage", element);
           });
}

/// The stack machine of Python's `pickletools`, protocols 2 to 5.
class Machine {
public:
    Machine(std::string_view bytes, std::deque<PickleValue>& values)
        : bytes_(bytes), values_(values) {}

    const PickleValue* run() {
        for (char opcode = take(1)[0]; opcode != '.'; opcode = take(1)[0]) {
            if (!load_scalar(opcode) && !build_container(opcode) && !build_object(opcode) &&
                !keep_books(opcode)) {
                fail("holds a pickle with the unsupported opcode {:#04x}",
                     static_cast<unsigned char>(opcode));
            }
        }
        return pop();
    }

private:
    bool load_scalar(char opcode) {
        switch (opcode) {
            case 'N':  // NONE
                return push({});
            case '\x88':  // NEWTRUE
            case '\x89':  // NEWFALSE
                return push_integer(opcode == '\x88' ? 1 : 0);
            case 'K':  // BININT1
                return push_integer(static_cast<std::int64_t>(number(1)));
            case 'M':  // BININT2
                return push_integer(static_cast<std::int64_t>(number(2)));
            case 'J':  // BININT
                return push_integer(static_cast<std::int32_t>(number(4)));
            case '\x8a':  // LONG1
                return push_long(number(1));
            case 'G':  // BINFLOAT
                take(8);
                return push({});
            case '\x8c':  // SHORT_BINUNICODE
            case 'U':     // SHORT_BINSTRING
            case 'C':     // SHORT_BINBYTES
                return push({Kind::string, 0, std::string(take(number(1))), {}});
            case 'X':  // BINUNICODE
            case 'T':  // BINSTRING
            case 'B':  // BINBYTES
                return push({Kind::string, 0, std::string(take(number(4))), {}});
            default:
                return false;
        }
    }

    bool build_container(char opcode) {
        switch (opcode) {
            case '}':  // EMPTY_DICT
                return push({Kind::dictionary, 0, {}, {}});
            case ']':  // EMPTY_LIST
            case ')':  // EMPTY_TUPLE
                return push({Kind::sequence, 0, {}, {}});
            case '\x85':  // TUPLE1
            case '\x86':  // TUPLE2
            case '\x87':  // TUPLE3
                return push(
                    {Kind::sequence, 0, {}, pop(static_cast<std::size_t>(opcode - '\x84'))});
            case 't':  // TUPLE
                return push({Kind::sequence, 0, {}, pop_to_mark()});
            case 'a':  // APPEND
                return extend(Kind::sequence, pop(1));
            case 'e':  // APPENDS
                return extend(Kind::sequence, pop_to_mark());
            case 's':  // SETITEM
                return extend(Kind::dictionary, pop(2));
            case 'u':  // SETITEMS
                return extend(Kind::dictionary, pop_to_mark());
            default:
                return false;
        }
    }

    bool build_object(char opcode) {
        switch (opcode) {
            case 'c': {  // GLOBAL
                const std::string_view module = line();
                return push_global(module, line());
            }
            case '\x93': {  // STACK_GLOBAL
                const Items parts = pop(2);
                return push_global(parts[0]->text, parts[1]->text);
            }
            case 'R':       // REDUCE
            case '\x81': {  // NEWOBJ
                const Items parts = pop(2);
                if (parts[0]->kind != Kind::global) fail_malformed();
                if (parts[0]->text == "collections.OrderedDict") return build_container('}');
                return push({Kind::call, 0, parts[0]->text, arguments(*parts[1])});
            }
            case 'b':  // BUILD: an object's attributes, which inference never needs.
                return pop() != nullptr;
            case 'Q':  // BINPERSID
                return push({Kind::persistent, 0, {}, arguments(*pop())});
            default:
                return false;
        }
    }

    bool keep_books(char opcode) {
        switch (opcode) {
            case '\x80':  // PROTO
            case '\x95':  // FRAME
                take(opcode == '\x80' ? 1 : 8);
                return true;
            case '(':  // MARK
                marks_.push_back(stack_.size());
                return true;
            case 'q':  // BINPUT
            case 'r':  // LONG_BINPUT
                return remember(number(opcode == 'q' ? 1 : 4));
            case '\x94':  // MEMOIZE
                return remember(memo_.size());
            case 'h':    // BINGET
            case 'j': {  // LONG_BINGET
                const auto found = memo_.find(number(opcode == 'h' ? 1 : 4));
                if (found == memo_.end()) fail_malformed();
                stack_.push_back(found->second);
                return true;
            }
            default:
                return false;
        }
    }

    std::string_view take(std::size_t count) {
        if (count > bytes_.size()) fail_malformed();
        const auto taken = bytes_.substr(0, count);
        bytes_.remove_prefix(count);
        return taken;
    }

    std::string_view line() {
        const auto text = take(bytes_.find('\n'));
        take(1);
        return text;
    }

    /// Little-endian and unsigned, of at most eight bytes.
    std::uint64_t number(std::size_t width) {
        std::uint64_t value = 0;
        std::memcpy(&value, take(width).data(), width);
        return value;
    }

    bool push(PickleValue value) {
        if (values_.size() == most_values) fail("holds a pickle of over {} values", most_values);
        stack_.push_back(&values_.emplace_back(std::move(value)));
        return true;
    }

    bool push_integer(std::int64_t value) { return push({Kind::integer, value, {}, {}}); }

    bool push_long(std::size_t width) {
        if (width == 0) return push_integer(0);
        if (width > 8) return !take(width).empty() && push({});
        const std::size_t unused = 64 - 8 * width;
        return push_integer(static_cast<std::int64_t>(number(width) << unused) >> unused);
    }

    bool push_global(std::string_view module, std::string_view name) {
        auto global = fmt::format("{}.{}", module.substr(0, 80), name.substr(0, 80));
        if (!is_allowed(global))
            fail("refers to the Python object {}, which is not weights", global);
        return push({Kind::global, 0, std::move(global), {}});
    }

    static Items arguments(const PickleValue& tuple) {
        if (tuple.kind != Kind::sequence || tuple.items.size() > most_arguments) fail_malformed();
        return tuple.items;
    }

    bool extend(Kind kind, const Items& items) {
        PickleValue& container = *top();
        if (container.kind != kind) fail_malformed();
        if (kind == Kind::dictionary && items.size() % 2 != 0) fail_malformed();
        container.items.insert(container.items.end(), items.begin(), items.end());
        return true;
    }

    bool remember(std::uint64_t key) {
        memo_[key] = top();
        return true;
    }

    PickleValue* top() const {
        if (stack_.empty()) fail_malformed();
        return stack_.back();
    }

    PickleValue* pop() { return pop(1).front(); }

    Items pop(std::size_t count) {
        if (count > stack_.size()) fail_malformed();
        Items items(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
        stack_.resize(stack_.size() - count);
        return items;
    }

    Items pop_to_mark() {
        if (marks_.empty() || marks_.back() > stack_.size()) fail_malformed();
        const std::size_t count = stack_.size() - marks_.back();
        marks_.pop_back();
        return pop(count);
    }

    std::string_view bytes_;
    std::deque<PickleValue>& values_;
    Items stack_;
    std::vector<std::size_t> marks_;
    std::unordered_map<std::uint64_t, PickleValue*> memo_;
};

}  // namespace

Pickle::Pickle(std::string_view bytes) : root_(Machine(bytes, values_).run()) {}

}  // namespace earful

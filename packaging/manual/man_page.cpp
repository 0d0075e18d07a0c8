#include "manual.h"
#include "support/text.h"

namespace earful::manual {
namespace {

constexpr const char* opening =
#include "opening.man.inc"
    ;
constexpr const char* closing =
#include "closing.man.inc"
    ;

std::string escaped(std::string_view text) {
    std::string result = "\\&";  // A line that starts with a dot would be a request.
    for (const char letter : text) {
        if (letter == '`') continue;
        if (letter == '-' || letter == '\\') result += '\\';
        result += letter;
    }
    return result;
}

std::string section_of(const cli::Syntax& command, const std::string& path) {
    std::string text = ".SS \"" + escaped(path) + "\"\n" + escaped(command.summary) + ".\n";
    for (const cli::Syntax::Option& option : command.options) {
        text += ".TP\n";
        if (!option.flags.empty()) text += "\\fB" + escaped(join(option.flags, ", ")) + "\\fR ";
        text += "\\fI" + escaped(option.value) + "\\fR\n" + escaped(option.help) + '\n';
    }
    for (const cli::Syntax& inner : command.commands)
        text += section_of(inner, path + ' ' + inner.name);
    return text;
}

}  // namespace

std::string man_page(const cli::Syntax& program) {
    std::string text = opening;
    for (const cli::Syntax& command : program.commands)
        text += section_of(command, program.name + ' ' + command.name);
    return text + closing;
}

}  // namespace earful::manual

#pragma once

#include <string>
#include <string_view>

namespace earful::dictation {

/// `heard` as it is to be typed after the dictation `before`, which is empty at a fresh start.
///
/// It is one line with no control characters, so it cannot press Enter or Tab. It ends with the
/// space that the next text needs: nothing tells where the cursor will be by then, and a space at
/// the end is right in every place. It is empty if there are no words.
std::string run_on(std::string_view before, std::string_view heard);

}  // namespace earful::dictation

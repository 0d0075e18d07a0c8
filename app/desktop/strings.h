#pragma once

#include <QString>
#include <filesystem>
#include <string_view>

#include "support/clock.h"
#include "support/error.h"

// Between the pipeline's text and the window's.
namespace earful::desktop {

QString to_qt(std::string_view utf8);
QString text_of(const std::filesystem::path& path);
std::filesystem::path to_path(const QString& text);

/// With "~" for the home folder.
QString short_text_of(const std::filesystem::path& path);

/// Such as "4:07".
QString clock_of(Samples position, int decimals = 0);

/// "1 file", "2 files".
QString count_of(qsizetype count, const QString& noun);

/// An error or a warning as a sentence, without remedies that only the command line has.
QString sentence_of(std::string_view message);
/// Its remedies are worded for the window's controls.
QString sentence_of(const Error& error);

}  // namespace earful::desktop

#pragma once

#include <QString>
#include <filesystem>
#include <functional>
#include <vector>

class QWidget;

// None of these waits. `chosen` is called later, unless the dialog is cancelled.
namespace earful::desktop {

using Paths = std::vector<std::filesystem::path>;
using PathAction = std::function<void(const std::filesystem::path&)>;

inline constexpr const char* any_file = "All files (*)";

void choose_files(QWidget* parent, const QString& title, std::function<void(const Paths&)> chosen);
void choose_file(QWidget* parent, const QString& title, const std::filesystem::path& start,
                 const QString& filter, PathAction chosen);
void choose_folder(QWidget* parent, const QString& title, const std::filesystem::path& start,
                   PathAction chosen);
/// Asks before it picks a file that exists.
void choose_new_file(QWidget* parent, const QString& title, const std::filesystem::path& suggestion,
                     PathAction chosen);

void show_in_file_manager(const std::filesystem::path& folder);

}  // namespace earful::desktop

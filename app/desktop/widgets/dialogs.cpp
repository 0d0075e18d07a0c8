#include "app/desktop/widgets/dialogs.h"

#include <QDesktopServices>
#include <QFileDialog>

#include "app/desktop/strings.h"

namespace earful::desktop {
namespace fs = std::filesystem;
namespace {

QFileDialog* make_dialog(QWidget* parent, const QString& title, const fs::path& start,
                         QFileDialog::FileMode mode, std::function<void(const Paths&)> chosen) {
    auto* dialog = new QFileDialog(parent, title, text_of(start));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, chosen = std::move(chosen)] {
        Paths paths;
        for (const QString& name : dialog->selectedFiles()) paths.push_back(to_path(name));
        if (!paths.empty()) chosen(paths);
    });
    return dialog;
}

auto for_first(PathAction chosen) {
    return [chosen = std::move(chosen)](const Paths& paths) { chosen(paths.front()); };
}

}  // namespace

void choose_files(QWidget* parent, const QString& title, std::function<void(const Paths&)> chosen) {
    make_dialog(parent, title, {}, QFileDialog::ExistingFiles, std::move(chosen))->open();
}

void choose_file(QWidget* parent, const QString& title, const fs::path& start,
                 const QString& filter, PathAction chosen) {
    QFileDialog* dialog =
        make_dialog(parent, title, start, QFileDialog::ExistingFile, for_first(std::move(chosen)));
    dialog->setNameFilter(filter);
    dialog->open();
}

void choose_folder(QWidget* parent, const QString& title, const fs::path& start,
                   PathAction chosen) {
    QFileDialog* dialog =
        make_dialog(parent, title, start, QFileDialog::Directory, for_first(std::move(chosen)));
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

void choose_new_file(QWidget* parent, const QString& title, const fs::path& suggestion,
                     PathAction chosen) {
    QFileDialog* dialog = make_dialog(parent, title, suggestion.parent_path(), QFileDialog::AnyFile,
                                      for_first(std::move(chosen)));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(text_of(suggestion.extension()));
    dialog->selectFile(text_of(suggestion.filename()));
    dialog->open();
}

void show_in_file_manager(const fs::path& folder) {
    QDesktopServices::openUrl(QUrl::fromLocalFile(text_of(folder)));
}

}  // namespace earful::desktop

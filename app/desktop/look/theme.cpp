#include "app/desktop/look/theme.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QPalette>

#include "app/desktop/look/colours.h"
#include "app/desktop/portal_names.h"
#include "app/desktop/settings.h"

namespace earful::desktop {
namespace {

constexpr const char* portal_settings = "org.freedesktop.portal.Settings";
constexpr const char* appearance = "org.freedesktop.appearance";
constexpr const char* colour_scheme = "color-scheme";

constexpr Colours light{{243, 244, 246}, {255, 255, 255}, {208, 213, 220},
                        {26, 31, 38},    {94, 103, 116},  {12, 116, 128},
                        {255, 255, 255}, {150, 92, 0},    {190, 40, 45}};
constexpr Colours dark{{28, 31, 36},    {38, 42, 49},    {68, 74, 84},
                       {232, 235, 239}, {158, 167, 179}, {78, 198, 208},
                       {10, 32, 36},    {240, 184, 80},  {255, 132, 128}};

/// GNOME also says `no_preference` when it changes to light.
enum class Scheme : std::uint8_t { no_preference, prefer_dark, prefer_light };

Scheme scheme_in(const QDBusVariant& value) {
    const QVariant inner = value.variant();  // The answer to Read is wrapped twice.
    const bool is_wrapped = inner.metaType() == QMetaType::fromType<QDBusVariant>();
    return static_cast<Scheme>(
        (is_wrapped ? inner.value<QDBusVariant>().variant() : inner).toUInt());
}

Colours& current() {
    static Colours instance = light;
    return instance;
}

QPalette palette_of(const Colours& c) {
    QPalette palette(c.surface, c.window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, c.text);
        palette.setColor(QPalette::Disabled, role, faded(c.muted, 0.7F));
    }
    for (const auto role : {QPalette::Base, QPalette::ToolTipBase})
        palette.setColor(role, c.surface);
    palette.setColor(QPalette::Disabled, QPalette::Base, c.window);
    palette.setColor(QPalette::AlternateBase, c.window);
    palette.setColor(QPalette::PlaceholderText, c.muted);
    palette.setColor(QPalette::Highlight, c.accent);
    palette.setColor(QPalette::HighlightedText, c.on_accent);
    return palette;
}

QString style_sheet_of(const Colours& c) {
    QString sheet =
#include "style.qss.inc"
        ;
    for (const auto& [name, colour] : {std::pair{"@window", c.window},
                                       {"@surface", c.surface},
                                       {"@border", c.border},
                                       {"@text", c.text},
                                       {"@muted", c.muted},
                                       {"@faint", faded(c.muted, 0.7F)},
                                       {"@accent", c.accent},
                                       {"@on_accent", c.on_accent},
                                       {"@tint", faded(c.accent, 0.15F)},
                                       {"@hover", faded(c.muted, 0.13F)},
                                       {"@danger", c.danger},
                                       {"@alarm", faded(c.danger, 0.12F)}}) {
        sheet.replace(name, colour.name(QColor::HexArgb));
    }
    return sheet;
}

}  // namespace

const Colours& colours() {
    return current();
}

Theme::Theme(const Settings& settings)
    : settings_(settings),
      system_is_dark_(QApplication::palette().window().color().lightness() < 128) {
    QApplication::setStyle("Fusion");
    apply();
    connect(&settings, &Settings::changed, this, &Theme::apply);

    qRegisterMetaType<QDBusVariant>();  // The slot's types are looked up by name.
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect(portal_service, portal_object, portal_settings, "SettingChanged", this,
                SLOT(hear_portal(QString, QString, QDBusVariant)));
    auto request =
        QDBusMessage::createMethodCall(portal_service, portal_object, portal_settings, "Read");
    request << QString(appearance) << QString(colour_scheme);
    auto* watcher = new QDBusPendingCallWatcher(bus.asyncCall(request), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher] {
        const QDBusPendingReply<QDBusVariant> reply = *watcher;
        if (reply.isValid() && scheme_in(reply.value()) != Scheme::no_preference)
            hear_portal(appearance, colour_scheme, reply.value());
    });
}

void Theme::hear_portal(const QString& group, const QString& key, const QDBusVariant& value) {
    if (group != appearance || key != colour_scheme) return;
    system_is_dark_ = scheme_in(value) == Scheme::prefer_dark;
    apply();
}

void Theme::apply() {
    const bool is_dark =
        settings_->theme == "dark" || (settings_->theme != "light" && system_is_dark_);
    if (applied_dark_ == is_dark) return;
    applied_dark_ = is_dark;
    current() = is_dark ? dark : light;
    QApplication::setPalette(palette_of(current()));
    qApp->setStyleSheet(style_sheet_of(current()));
}

}  // namespace earful::desktop

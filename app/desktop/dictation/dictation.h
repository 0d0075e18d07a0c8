#pragma once

#include <QTimer>
#include <deque>

#include "app/desktop/dictation/take.h"
#include "app/desktop/dictation/talk_key.h"
#include "app/desktop/dictation/typist.h"
#include "app/desktop/settings.h"
#include "pipeline/dictation/orders.h"

namespace earful::desktop {

/// Turns orders and the talk key into takes, and has their text typed in order. It shows nothing.
class Dictation : public QObject {
    Q_OBJECT
public:
    enum class State : std::uint8_t { loading, idle, listening, typing };
    /// Is called once. With a failure, `text` is its cause.
    using Answer = std::function<void(bool is_done, const QString& text)>;

    /// Text that was to be typed is kept.
    ~Dictation() override;

    /// Call it first, and after any change. It loads the models.
    void configure(const Preferences& preferences);
    /// `start` is answered once the microphone is heard, and `stop` once the text is typed.
    void obey(dictation::Order order, Answer answer = {});

    State state() const;
    /// Of the take that is listening or loading.
    Take::Progress progress() const;
    const QString& last_text() const { return last_text_; }

Q_SIGNALS:
    void changed();
    void troubled(const QString& message);
    void heard_nothing();
    void noted(const QString& message);
    /// With the cause, if they could not be.
    void loaded(const QString& failure);

private:
    struct Entry {
        std::unique_ptr<Take> take;
        std::vector<Answer> await_sound{};
        std::vector<Answer> await_text{};
    };

    Entry* listening();
    void start(Answer answer);
    void stop(Answer answer);
    void cancel();
    void quit();
    void bind_key();
    void hear_key(bool is_down);
    void load_models();
    void deliver_next();
    QString keep_untyped(const QString& cause, const QString& text);
    void conclude(const Entry& entry, const QString& failure);

    Preferences preferences_;
    std::unique_ptr<Take> loading_;
    ModelHold models_;
    ModelHold latest_models_;  ///< They include any that only some languages need.
    std::deque<Entry> takes_;  ///< Oldest first. Only the last may be listening.
    Typist typist_;
    bool is_typing_ = false;
    bool is_quitting_ = false;
    std::unique_ptr<TalkKey> key_;
    QDeadlineTimer tap_;
    QString last_text_;
    QDeadlineTimer running_on_;  ///< Until then, a dictation may finish the last one's sentence.
};

}  // namespace earful::desktop

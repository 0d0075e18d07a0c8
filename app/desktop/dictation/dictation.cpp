#include "app/desktop/dictation/dictation.h"

#include <QCoreApplication>

#include "app/desktop/dictation/kept_text.h"
#include "app/desktop/strings.h"
#include "pipeline/dictation/run_on.h"

namespace earful::desktop {
namespace {

/// A shorter press starts a dictation that lasts until the next press.
constexpr int milliseconds_of_tap = 300;
constexpr int milliseconds_to_run_on = 60'000;
constexpr std::array<const char*, 4> state_names{"loading", "idle", "listening", "typing"};

void answer_all(const std::vector<Dictation::Answer>& waiting, const QString& failure) {
    for (const auto& answer : waiting) answer(failure.isEmpty(), failure);
}

}  // namespace

Dictation::~Dictation() {
    outcome_of([this] {
        if (is_typing_) keep_text(untyped_text_file(), last_text_);
        for (const Entry& entry : takes_) {
            const std::string& text = entry.take->result().text;
            if (entry.take->is_stopped() && !text.empty())
                keep_text(untyped_text_file(), to_qt(text));
        }
    });
    Work::dispose_of(std::move(models_));
    Work::dispose_of(std::move(latest_models_));
}

void Dictation::configure(const Preferences& preferences) {
    const bool is_first = !loading_ && !models_;
    const Preferences before = std::exchange(preferences_, preferences);
    if (is_first || before.dictation_key != preferences.dictation_key) bind_key();
    if (is_first || before.model != preferences.model || before.language != preferences.language)
        load_models();
}

void Dictation::load_models() {
    loading_ = std::make_unique<Take>(preferences_, Take::Purpose::loading);
    connect(loading_.get(), &Take::progressed, this, &Dictation::changed);
    connect(loading_.get(), &Take::warned, this, &Dictation::troubled);
    connect(loading_.get(), &Take::ended, this, [this] {
        const Take::Result result = std::exchange(loading_->result(), {});
        loading_.release()->deleteLater();
        Work::dispose_of(std::exchange(models_, result.models));
        Work::dispose_of(std::move(latest_models_));
        Q_EMIT loaded(result.has_failed ? result.trouble : "");
        Q_EMIT changed();
    });
    Q_EMIT changed();
}

void Dictation::bind_key() {
    if (key_ && key_->is_down()) obey(dictation::Order::stop);  // Its release will not be heard.
    key_.reset();
    if (preferences_.dictation_key.toLower() == "none") return;
    const QString failure =
        outcome_of([this] { key_ = std::make_unique<TalkKey>(preferences_.dictation_key); }).error;
    if (!key_) return Q_EMIT troubled(failure);
    connect(key_.get(), &TalkKey::moved, this, &Dictation::hear_key);
    connect(key_.get(), &TalkKey::refused, this, [this] {
        Q_EMIT noted(
            "This desktop gives Earful no key to hold; bind one of its shortcuts to `earful "
            "dictate toggle`.");
    });
}

void Dictation::hear_key(bool is_down) {
    if (is_down) {
        obey(dictation::Order::toggle);
        tap_.setRemainingTime(milliseconds_of_tap);
    } else if (tap_.hasExpired()) {
        obey(dictation::Order::stop);
    }
    deliver_next();
}

Dictation::State Dictation::state() const {
    if (!takes_.empty() && !takes_.back().take->is_stopped() && !takes_.back().take->is_over())
        return State::listening;
    if (!takes_.empty() || is_typing_) return State::typing;
    return loading_ ? State::loading : State::idle;
}

Take::Progress Dictation::progress() const {
    if (!takes_.empty()) return takes_.back().take->progress();
    return loading_ ? loading_->progress() : Take::Progress();
}

Dictation::Entry* Dictation::listening() {
    return state() == State::listening ? &takes_.back() : nullptr;
}

void Dictation::obey(dictation::Order order, Answer answer) {
    using dictation::Order;
    if (!answer) answer = [](bool, const QString&) {};
    if (order == Order::toggle) order = listening() != nullptr ? Order::stop : Order::start;
    if (order == Order::start) return start(std::move(answer));
    if (order == Order::stop) return stop(std::move(answer));
    if (order == Order::last) return answer(true, last_text_.trimmed());
    if (order == Order::status)
        return answer(true, state_names.at(static_cast<std::size_t>(state())));
    order == Order::quit ? quit() : cancel();
    answer(true, {});
}

// What has been stopped is still typed.
void Dictation::quit() {
    if (listening() != nullptr) cancel();
    key_.reset();
    is_quitting_ = true;
    QTimer::singleShot(0, this, &Dictation::deliver_next);
}

void Dictation::start(Answer answer) {
    if (is_quitting_) return answer(false, "dictation is ending; start it again");
    if (listening() != nullptr) return answer(true, {});
    takes_.push_back(
        {std::make_unique<Take>(preferences_, Take::Purpose::listening), {std::move(answer)}});
    const Take* take = takes_.back().take.get();
    connect(take, &Take::warned, this, &Dictation::troubled);
    connect(take, &Take::ended, this, &Dictation::deliver_next, Qt::QueuedConnection);
    connect(take, &Take::progressed, this, [this] {
        for (Entry& entry : takes_) {
            if (entry.take->progress().hears) answer_all(std::exchange(entry.await_sound, {}), {});
        }
        Q_EMIT changed();
    });
    Q_EMIT changed();
}

void Dictation::stop(Answer answer) {
    if (takes_.empty()) return answer(true, {});
    if (listening() != nullptr) takes_.back().take->stop();
    takes_.back().await_text.push_back(std::move(answer));
    Q_EMIT changed();
}

// Only the latest, since an earlier one was meant to be typed.
void Dictation::cancel() {
    if (takes_.empty()) return typist_.cancel();
    const Entry entry = std::move(takes_.back());
    takes_.pop_back();
    answer_all(entry.await_sound, {});
    answer_all(entry.await_text, {});
    Q_EMIT changed();
}

void Dictation::deliver_next() {
    if (is_quitting_ && takes_.empty() && !is_typing_) return QCoreApplication::exit();
    if (is_typing_ || takes_.empty() || !takes_.front().take->is_over()) return;
    Take::Result& result = takes_.front().take->result();
    // While the key is held, typed keys would come to us, or be taken for shortcuts.
    if (key_ && key_->is_down() && !result.text.empty()) return;
    const auto entry = std::make_shared<Entry>(std::move(takes_.front()));
    takes_.pop_front();
    if (result.models) Work::dispose_of(std::exchange(latest_models_, std::move(result.models)));

    const QString text = to_qt(
        dictation::run_on(running_on_.hasExpired() ? "" : last_text_.toStdString(), result.text));
    const QString failure = result.has_failed ? result.trouble : "";
    if (text.isEmpty() && failure.isEmpty()) Q_EMIT heard_nothing();
    if (text.isEmpty()) return conclude(*entry, failure);
    last_text_ = text;
    running_on_.setRemainingTime(0);
    if (preferences_.dictation_history) {
        const QString error = outcome_of([&] { keep_text(dictation_history_file(), text); }).error;
        if (!error.isEmpty()) Q_EMIT troubled(error);
    }
    // By now the cursor could be anywhere.
    if (!entry->take->is_stopped())
        return conclude(
            *entry, keep_untyped(failure.isEmpty() ? "Dictation stopped after a minute of silence."
                                                   : failure,
                                 text));
    is_typing_ = true;
    typist_.type(text, [this, entry, failure](const Work::Outcome& outcome, const QString& rest) {
        is_typing_ = false;
        if (rest.isEmpty()) running_on_.setRemainingTime(milliseconds_to_run_on);
        conclude(*entry, outcome.error.isEmpty() ? failure : keep_untyped(outcome.error, rest));
    });
}

QString Dictation::keep_untyped(const QString& cause, const QString& text) {
    const bool is_saved = outcome_of([&] { keep_text(untyped_text_file(), text); }).error.isEmpty();
    const QString lost =
        text == last_text_ ? " The text was not typed." : " The end of the text was not typed.";
    return cause + lost +
           (is_saved ? " It is in " + short_text_of(untyped_text_file()) + '.' : "") +
           " The tray's menu and `earful dictate last` have it all.";
}

void Dictation::conclude(const Entry& entry, const QString& failure) {
    const QString trouble = failure.isEmpty() ? entry.take->result().trouble : failure;
    if (!trouble.isEmpty()) Q_EMIT troubled(trouble);
    answer_all(entry.await_sound, failure);
    answer_all(entry.await_text, failure);
    Q_EMIT changed();
    QTimer::singleShot(0, this, &Dictation::deliver_next);
}

}  // namespace earful::desktop

"""How often `earful ask` is right about the interviews, at several thresholds."""

from corpus import EARFUL
from text_corpus import json_from, questions, transcribed

CHOOSING = ("RES0198", "RES0217")  # The threshold is chosen on these, and tried on the others.


def main() -> None:
    results = []
    for question in questions():
        [transcript] = transcribed([question.recording])
        command = (EARFUL, "ask", transcript, "-q", question.text, "-f", "json", "--threshold=-100")
        answers = json_from(*command)["answers"]
        right = [question.is_answered_by(answer["text"]) for answer in answers]
        results.append((question, answers[0]["score"], right))
        verdict = "+" if right[0] else "-" if question.keys else "0"
        print(f"{answers[0]['score']:5.1f} {verdict} {question.text} {answers[0]['text']}")

    print(
        "\n| Interviews | Threshold | Right | Wrong | Refused | "
        "In the best three | Unanswerable, refused |"
    )
    print("|---|---|---|---|---|---|---|")
    for name, is_chosen in (("For choosing", True), ("Held out", False)):
        own = [result for result in results if (result[0].interview in CHOOSING) == is_chosen]
        answerable = [(score, right) for question, score, right in own if question.keys]
        others = [score for question, score, _ in own if not question.keys]
        for threshold in (-100, 4, 6, 8, 10, 12):
            given = [right for score, right in answerable if score >= threshold]
            good = sum(right[0] for right in given)
            refused = sum(score < threshold for score in others)
            print(
                f"| {name} | {threshold} | {good} | {len(given) - good} | "
                f"{len(answerable) - len(given)} | "
                f"{sum(map(any, given))} | {refused} of {len(others)} |"
            )


if __name__ == "__main__":
    main()

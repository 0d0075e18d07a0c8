#include <earful/transcriber.h>

#include <iostream>

// Prints a recording's subtitles: subtitles FILE [MODEL]
int main(int count, char** arguments) try {
    if (count < 2) return 2;
    earful::v1::Transcriber transcriber({.model = count > 2 ? arguments[2] : ""});
    const auto transcript = transcriber.transcribe(arguments[1], [](double seconds) {
        std::cerr << "\rdone: " << static_cast<int>(seconds) << " s";
        return true;  // False would cancel.
    });
    std::cerr << '\n';
    std::cout << transcript.format("srt");
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

#pragma once

// Why a stretch of a transcript has no text. These are stored, and so never change.
namespace earful::gap_reason {

inline constexpr const char* asleep = "asleep";
inline constexpr const char* damaged = "damaged";
inline constexpr const char* device_lost = "device lost";
/// This one goes on to name the language, and the remedy.
inline constexpr const char* language = "language: ";
inline constexpr const char* noise = "noise";
inline constexpr const char* overrun = "overrun";
inline constexpr const char* overload = "overload";
inline constexpr const char* stopped = "stopped";
inline constexpr const char* unrecognised = "unrecognised";
inline constexpr const char* unscripted = "unscripted";

}  // namespace earful::gap_reason

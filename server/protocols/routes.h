#pragma once

#include "server/service/service.h"
#include "server/wire/http.h"

// Each of these answers one request, or throws for the caller to answer.
namespace earful::server {

// In openai.cpp.
void serve_transcription(Exchange& exchange, Service& service);
void serve_translation(Exchange& exchange, Service& service);
void serve_models(Exchange& exchange, Service& service);

// In realtime.cpp.
void serve_realtime(Exchange& exchange, Service& service);

// In whisper_servers.cpp: the routes of whisper.cpp and of whisper-asr-webservice.
void serve_inference(Exchange& exchange, Service& service);
void serve_asr(Exchange& exchange, Service& service);
void serve_language_detection(Exchange& exchange, Service& service);

// In own_routes.cpp.
void serve_page(Exchange& exchange, Service& service);
void serve_export(Exchange& exchange, Service& service);
void serve_health(Exchange& exchange, Service& service);
void serve_metrics(Exchange& exchange, Service& service);

/// In wyoming.cpp. It serves a whole connection, and tells the client of any failure itself.
void serve_wyoming(const Socket& socket, Service& service);

}  // namespace earful::server

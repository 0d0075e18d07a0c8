#pragma once

#include "server/reading/fields.h"
#include "server/service/service.h"
#include "server/wire/http.h"

namespace earful::server {

/// A request that uploads audio in a form. It holds a place in the queue. Calls throw Error or
/// Cancelled.
class Form {
public:
    /// Reads the request, whose audio is the part called `part`. The references must outlive this
    /// object.
    Form(Exchange& exchange, Service& service, const std::string& part);

    /// From the fields that every protocol has, and Earful's own.
    Wish wish() const;
    /// Any warnings also go in a header.
    Outcome transcribe(const Wish& wish, decltype(Attendance::show) show = {});

    Fields fields;  ///< With those of the query.
    std::optional<Spool> audio;

private:
    Exchange& exchange_;
    Service& service_;
    Places::Hold place_;
};

/// In the header `Earful-Warning`, if there are any.
void add_warnings(Exchange& exchange, const std::vector<std::string>& warnings);

}  // namespace earful::server

#if EARFUL_CATCH2_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

int main(int count, char** arguments) try {
    return Catch::Session().run(count, arguments);
} catch (...) {
    return 1;
}

// The test runner's main function under Catch2 2; version 3 ships its own.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

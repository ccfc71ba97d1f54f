// The frame of a benchmark program: --help, and an exit status for each kind of failure.
#pragma once

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

// `body` takes the arguments, and throws std::invalid_argument if they are wrong.
template <typename Body> int run_program(int argc, char **argv, const char *usage, Body body) {
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        std::setvbuf(stdout, nullptr, _IOLBF, 0);
        if (std::count(words.begin(), words.end(), "--help") > 0)
            std::fputs(usage, stdout);
        else
            body(words);
        return 0;
    } catch (const std::invalid_argument &error) {
        std::fprintf(stderr, "%s\n%s", error.what(), usage);
        return 2;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

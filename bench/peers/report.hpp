// The results of a comparison, as a table and as a chart.
#pragma once

#include "search.hpp"

struct Row {
    const Engine *engine;
    Setting setting;
    std::vector<double> seconds; // for each frame that was timed, the least over the repeats

    double mean_ms() const;
    double worst_ms() const; // the 99th percentile
};

// One scene at one quality. Its first row is the one that the others are measured against.
struct Contest {
    const Scene *scene;
    twill_quality quality;
    std::vector<Row> rows;
};

const char *quality_name(twill_quality quality);

void print_table(const Contest &contest);

// One line for each contest in which Twill met the peer of that name.
void print_ratios(const std::vector<Contest> &contests, const std::string &peer);

// A panel of time against strain for each scene that was run at two qualities or more.
void write_chart(const std::vector<Contest> &contests, const std::string &path);

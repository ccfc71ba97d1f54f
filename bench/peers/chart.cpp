#include "report.hpp"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <stdexcept>

namespace {

constexpr double panel_width = 300, panel_height = 250, legend_height = 34;
constexpr double plot_left = 54, plot_top = 26, plot_width = 234, plot_height = 182;
constexpr size_t panels_across = 3;

// The rows of one scene, by engine and then by quality.
struct Panel {
    const Scene *scene;
    std::map<std::string, std::vector<const Row *>> lines;
};

// A logarithmic axis that grows to hold what it is shown.
struct Axis {
    double low = HUGE_VAL, high = -HUGE_VAL;

    void hold(double value) {
        low = std::min(low, std::log10(value) - 0.25);
        high = std::max(high, std::log10(value) + 0.25);
    }
    double share(double value) const {
        return (std::log10(value) - low) / (high - low);
    }
    std::vector<double> ticks() const {
        std::vector<double> values;
        for (int decade = int(std::floor(low)); decade < high; decade++)
            for (const double value : {std::pow(10, decade), 3 * std::pow(10, decade)})
                if (share(value) >= 0 && share(value) <= 1)
                    values.push_back(value);
        return values;
    }
};

double percent(const Row &row) {
    return 100 * row.setting.outcome.mean_strain;
}

// From Okabe and Ito's palette, which colour-blind readers can tell apart.
const char *colour(const std::string &engine) {
    static const std::map<std::string, const char *> colours = {
        {"twill", "#d55e00"},           {"nvcloth", "#0072b2"}, {"jolt", "#009e73"},
        {"nvcloth-tethers", "#56b4e9"}, {"bullet", "#cc79a7"},  {"twill-avx2", "#e69f00"}};
    const auto found = colours.find(engine);
    return found == colours.end() ? "#000000" : found->second;
}

std::string escaped(const std::string &text) {
    std::string result;
    for (const char c : text)
        result += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
    return result;
}

std::vector<Panel> panels_of(const std::vector<Contest> &contests) {
    std::vector<Panel> panels;
    for (const Contest &contest : contests) {
        if (panels.empty() || panels.back().scene != contest.scene)
            panels.push_back({contest.scene, {}});
        for (const Row &row : contest.rows)
            if (std::isfinite(percent(row)) && percent(row) > 0)
                panels.back().lines[row.engine->name].push_back(&row);
    }
    const auto no_line = [](const Panel &panel) {
        return std::none_of(panel.lines.begin(), panel.lines.end(),
                            [](const auto &line) { return line.second.size() > 1; });
    };
    panels.erase(std::remove_if(panels.begin(), panels.end(), no_line), panels.end());
    return panels;
}

template <typename Text>
void label(std::ostream &svg, double x, double y, const char *anchor, const Text &text) {
    svg << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "'>" << text
        << "</text>\n";
}

void draw_grid(std::ostream &svg, const Axis &strain, const Axis &time) {
    for (const double value : strain.ticks()) {
        const double x = plot_width * strain.share(value);
        svg << "<path d='M" << x << " 0v" << plot_height << "' stroke='#e2e2e2'/>";
        label(svg, x, plot_height + 14, "middle", value);
    }
    for (const double value : time.ticks()) {
        const double y = plot_height * (1 - time.share(value));
        svg << "<path d='M0 " << y << "h" << plot_width << "' stroke='#e2e2e2'/>";
        label(svg, -5, y + 4, "end", value);
    }
    svg << "<path d='M0 0v" << plot_height << "h" << plot_width << "' fill='none' stroke='#777'/>";
    label(svg, plot_width / 2, plot_height + 29, "middle", "peak mean strain, %");
    svg << "<g transform='rotate(-90)'>";
    label(svg, -plot_height / 2, -36, "middle", "ms a frame");
    svg << "</g>\n";
}

void draw_panel(std::ostream &svg, const Panel &panel) {
    Axis strain, time;
    for (const auto &[name, rows] : panel.lines)
        for (const Row *row : rows) {
            strain.hold(percent(*row));
            time.hold(row->mean_ms());
        }
    svg << "<g font-weight='bold'>";
    label(svg, plot_width / 2, -8, "middle", escaped(panel.scene->name));
    svg << "</g>";
    draw_grid(svg, strain, time);
    const auto x = [&](const Row *row) { return plot_width * strain.share(percent(*row)); };
    const auto y = [&](const Row *row) { return plot_height * (1 - time.share(row->mean_ms())); };
    for (const auto &[name, rows] : panel.lines) {
        svg << "<g fill='" << colour(name) << "'><polyline fill='none' stroke='" << colour(name)
            << "' stroke-width='" << (rows[0]->engine->is_twill ? 3 : 1.5) << "' points='";
        for (const Row *row : rows)
            svg << x(row) << "," << y(row) << " ";
        svg << "'/>\n";
        for (const Row *row : rows) {
            const Outcome &outcome = row->setting.outcome;
            svg << "<circle cx='" << x(row) << "' cy='" << y(row) << "' r='3.5'><title>" << name
                << ": " << row->mean_ms() << " ms, mean strain " << percent(*row)
                << "%, 99th percentile " << 100 * outcome.p99_strain << "%";
            if (panel.scene->swings)
                svg << ", energy kept " << outcome.energy;
            svg << "</title></circle>\n";
        }
        svg << "</g>\n";
    }
}

void draw_legend(std::ostream &svg, const Panel &panel) {
    double x = plot_left;
    for (const auto &[name, rows] : panel.lines) {
        svg << "<circle cx='" << x << "' cy='18' r='5' fill='" << colour(name) << "'/>";
        label(svg, x + 9, 22, "start", name);
        x += 34 + 6.5 * double(name.size());
    }
    label(svg, x, 22, "start", "One thread. Lower and further left is better.");
}

} // namespace

void write_chart(const std::vector<Contest> &contests, const std::string &path) {
    const std::vector<Panel> panels = panels_of(contests);
    if (panels.empty())
        return;
    const size_t rows = (panels.size() + panels_across - 1) / panels_across;
    std::ofstream svg(path);
    svg << std::setprecision(4) << "<svg xmlns='http://www.w3.org/2000/svg' width='"
        << panels_across * panel_width << "' height='"
        << legend_height + double(rows) * panel_height
        << "' font-family='sans-serif' font-size='12' fill='#222'>\n"
        << "<rect width='100%' height='100%' fill='white'/>\n";
    draw_legend(svg, panels[0]);
    for (size_t i = 0; i < panels.size(); i++) {
        const size_t column = i % panels_across, row = i / panels_across;
        svg << "<g transform='translate(" << double(column) * panel_width + plot_left << " "
            << legend_height + double(row) * panel_height + plot_top << ")'>\n";
        draw_panel(svg, panels[i]);
        svg << "</g>\n";
    }
    svg << "</svg>\n" << std::flush;
    if (!svg)
        throw std::runtime_error("cannot write " + path);
    std::printf("\nThe chart is in %s\n", path.c_str());
}

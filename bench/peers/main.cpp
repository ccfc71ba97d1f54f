// Runs the same scenes through Twill and its peers, each peer at its cheapest setting that keeps
// the strain that Twill's quality promises.
#include "common/program.hpp"
#include "common/twill_run.hpp"
#include "report.hpp"
#include "rigid.hpp"

#include <algorithm>
#include <cstdio>
#include <set>
#include <sstream>

namespace {

const char *const usage = R"(usage: ./dev bench peers [options]
  --scenes A,B     curtain24, curtain64, curtain128, irregular64, corners64, bare-cape, cape,
                   still-cape, dressed, dressed-self, crowd, characters, pile64, and for rigid bodies
                   pyramid, grid, heap, heavy-stacks, heavy-chains [all, unless --obj is given]
  --obj FILE[@S]   a mesh, scaled by S and hung by its top twentieth; may be repeated
  --qualities A,B  fast, default, stiff [those that each scene has]
  --engines A,B    twill, twill-quick, twill-avx2, twill-tuned, nvcloth, nvcloth-tethers,
                   nvcloth-thick, jolt, bullet, twill-default, box3d [all; twill-tuned only on
                   the figure]
  --repeats N      timed runs, taken in turns; each frame counts at its least [3]
  --search-only    find and store the peers' settings, and time nothing
  --cache FILE     where those settings are kept [peers-settings.txt]
  --svg FILE       the chart [peers.svg]
)";

// A peer's frames all cost the same when nothing touches, so this much of a run is enough.
constexpr double steady_seconds = 0.5;

struct Options {
    std::set<std::string> scenes, qualities, engines;
    std::vector<std::string> meshes;
    long repeats = 3;
    bool search_only = false;
    std::string cache = "peers-settings.txt", svg = "peers.svg";
};

struct Entry {
    Scene scene;
    std::vector<twill_quality> qualities;
};

std::set<std::string> names_in(const std::string &list) {
    std::set<std::string> names;
    std::istringstream text(list);
    for (std::string name; std::getline(text, name, ',');) {
        const std::string_view known(usage);
        if (known.find(" " + name + ",") == known.npos &&
            known.find(" " + name + " [") == known.npos)
            throw std::invalid_argument("unknown name " + name);
        names.insert(name);
    }
    return names;
}

bool chosen(const std::set<std::string> &names, const std::string &name) {
    return names.empty() || names.count(name) > 0;
}

Options parse(const std::vector<std::string> &words) {
    Options options;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string &flag = *word;
        const auto value = [&]() -> const std::string & {
            if (++word == words.end())
                throw std::invalid_argument(flag + " needs a value");
            return *word;
        };
        if (flag == "--scenes")
            options.scenes = names_in(value());
        else if (flag == "--qualities")
            options.qualities = names_in(value());
        else if (flag == "--engines")
            options.engines = names_in(value());
        else if (flag == "--obj")
            options.meshes.push_back(value());
        else if (flag == "--repeats")
            options.repeats = std::strtol(value().c_str(), nullptr, 10);
        else if (flag == "--search-only")
            options.search_only = true;
        else if (flag == "--cache")
            options.cache = value();
        else if (flag == "--svg")
            options.svg = value();
        else
            throw std::invalid_argument("unknown option " + flag);
    }
    if (options.repeats < 1)
        throw std::invalid_argument("--repeats needs a number above 0");
    return options;
}

bool is_wanted(const Options &options, const std::string &scene) {
    return options.scenes.count(scene) > 0 || (options.scenes.empty() && options.meshes.empty());
}

std::vector<Entry> entries(const Options &options) {
    const std::vector<twill_quality> one{TWILL_QUALITY_DEFAULT};
    const std::vector<twill_quality> two{TWILL_QUALITY_FAST, TWILL_QUALITY_DEFAULT};
    const std::vector<twill_quality> three{two[0], two[1], TWILL_QUALITY_STIFF};
    const Entry standard[] = {{curtain(24, false, 0.6F), three},
                              {curtain(64), three},
                              {curtain(128), two},
                              {curtain(64, true), two},
                              {hung_by_corners(64), two},
                              {bare_cape(), one},
                              {full_cape(), one},
                              {still_cape(), one},
                              {dressed(false), one},
                              {dressed(true), one},
                              {crowd(500), one},
                              {pile(64, true), one}};
    std::vector<Entry> list;
    for (const Entry &entry : standard)
        if (is_wanted(options, entry.scene.name))
            list.push_back(entry);
    for (const std::string &mesh : options.meshes)
        list.push_back({garment_from(mesh), two});
    return list;
}

// Twill with nothing but its quality named, which takes the place of the effort.
Engine twill_engine(const std::string &name, twill_isa isa,
                    twill_contact_kind contact = TWILL_CONTACT_EXACT) {
    const Variant variant = [isa, contact](const Scene &scene, uint32_t quality) {
        TwillOptions options;
        options.quality = twill_quality(quality);
        options.isa = isa;
        options.contact = contact;
        return std::make_unique<TwillRun>(scene, options);
    };
    const bool quick = contact == TWILL_CONTACT_QUICK;
    const std::string what = std::string("Twill ") + twill_version() + ", " + twill_isa_name(isa) +
                             (quick ? ", quick contact" : "");
    const auto runs = [quick](const Scene &scene) { return !quick || scene.has_contact(); };
    return {name, what, {variant}, runs, true, false};
}

Engine tuned_twill_engine(bool everywhere) {
    const auto runs = [everywhere](const Scene &scene) {
        return everywhere || (scene.worn && !scene.self_contact);
    };
    Engine engine{"twill-tuned", "Twill, with its setting searched as a peer's is", {}, runs, true};
    for (const uint32_t substeps : {1U, 2U, 3U, 4U})
        engine.variants.emplace_back([substeps](const Scene &scene, uint32_t sweeps) {
            TwillOptions options;
            options.budget = {substeps, sweeps};
            return std::make_unique<TwillRun>(scene, options);
        });
    return engine;
}

std::vector<Engine> engines(const Options &options) {
    std::vector<Engine> all{twill_engine("twill", kernels().back())};
    all.push_back(twill_engine("twill-quick", kernels().back(), TWILL_CONTACT_QUICK));
    if (kernels().back() == TWILL_ISA_AVX512)
        all.push_back(twill_engine("twill-avx2", TWILL_ISA_AVX2));
    all.push_back(tuned_twill_engine(!options.engines.empty()));
#ifdef HAVE_NVCLOTH
    for (const Engine &engine : nvcloth_engines())
        all.push_back(engine);
#else
    all.push_back({"nvcloth", "skipped: set NVCLOTH_ROOT to a built copy", {}, {}});
#endif
#ifdef HAVE_JOLT
    all.push_back(jolt_engine());
#else
    all.push_back({"jolt", "skipped: set JOLT_ROOT to where it is installed", {}, {}});
#endif
#ifdef HAVE_BULLET
    all.push_back(bullet_engine());
#else
    all.push_back({"bullet", "skipped: it is not installed", {}, {}});
#endif
    std::vector<Engine> present;
    for (const Engine &engine : all) {
        if (!chosen(options.engines, engine.name))
            continue;
        std::printf("%-16s %s\n", engine.name.c_str(), engine.description.c_str());
        if (!engine.variants.empty())
            present.push_back(engine);
    }
    return present;
}

// An engine whose air is too weak has too easy a scene. With a drag of 1, theory has a level sheet
// fall at the root of 2 density g / 1.2.
void check_air(const Engine &engine, uint32_t effort) {
    Scene scene = plain_scene("fall", sheet(8, 8, 1, 1));
    scene.fabric.drag = 1;
    const std::unique_ptr<Simulation> run = engine.variants[0](scene, effort);
    float height = 0;
    for (uint32_t frame = 0; frame < 60; frame++) {
        height = run->positions()[27].y;
        run->step(pose_after(0));
    }
    const float speed = (height - run->positions()[27].y) / frame_seconds;
    const float theory = std::sqrt(2 * scene.fabric.density * gravity / 1.2F);
    std::printf("%-16s a level sheet falls at %.2f m/s, and in theory at %.2f\n",
                engine.name.c_str(), speed, theory);
    if (!(std::abs(speed / theory - 1) < 0.05))
        throw std::runtime_error(engine.name + "'s air is not the scene's");
}

Setting setting_for(const Engine &engine, const Contest &contest, SettingsCache &cache) {
    const Scene &scene = *contest.scene;
    if (!engine.searched)
        return {0, contest.quality, observe(engine.variants[0], scene, contest.quality, HUGE_VAL)};
    const double limit = strain_limit(contest.quality);
    return engine.is_twill ? search(engine, scene, limit) : cache.find(engine, scene, limit);
}

// The first run decides how many frames are timed.
void time_run(const Scene &scene, Row &row) {
    const std::unique_ptr<Simulation> run =
        row.engine->variants[row.setting.variant](scene, row.setting.effort);
    const bool first = row.seconds.empty();
    const bool steady = !row.engine->is_twill && !scene.has_contact();
    if (first)
        row.seconds.assign(scene.frames, HUGE_VAL);
    const double begin = thread_seconds();
    for (uint32_t frame = 0; frame < row.seconds.size(); frame++) {
        const Pose pose = pose_after(frame + 1);
        const double start = thread_seconds();
        run->step(pose);
        const double end = thread_seconds();
        row.seconds[frame] = std::min(row.seconds[frame], end - start);
        if (first && steady && frame >= 4 && end - begin > steady_seconds)
            row.seconds.resize(frame + 1);
    }
}

// Each level of detail has its own setting and its own world. A frame steps all three.
void compare_characters(const std::vector<Engine> &present, long repeats, SettingsCache &cache) {
    const std::array<Scene, 3> levels = characters();
    std::vector<Contest> contests;
    for (const Scene &level : levels) {
        Contest contest{&level, contests.empty() ? TWILL_QUALITY_DEFAULT : TWILL_QUALITY_FAST, {}};
        for (const Engine &engine : present)
            if (engine.runs(levels[0]) && engine.runs(levels[1]))
                contest.rows.push_back({&engine, setting_for(engine, contest, cache),
                                        std::vector<double>(level.frames, HUGE_VAL)});
        contests.push_back(contest);
    }
    std::vector<Row> totals = contests[0].rows;
    for (size_t turn = 0; turn < size_t(repeats) * totals.size(); turn++) {
        const size_t k = turn % totals.size();
        std::vector<std::unique_ptr<Simulation>> runs;
        for (const Contest &contest : contests) {
            const Row &row = contest.rows[k];
            runs.push_back(
                row.engine->variants[row.setting.variant](*contest.scene, row.setting.effort));
        }
        for (uint32_t frame = 0; frame < levels[0].frames; frame++) {
            const Pose pose = pose_after(frame + 1);
            double whole = 0;
            for (size_t level = 0; level < runs.size(); level++) {
                const double start = thread_seconds();
                runs[level]->step(pose);
                const double spent = thread_seconds() - start;
                double &least = contests[level].rows[k].seconds[frame];
                least = std::min(least, spent);
                whole += spent;
            }
            totals[k].seconds[frame] = std::min(totals[k].seconds[frame], whole);
        }
    }
    if (totals.empty() || repeats == 0)
        return;
    for (const Contest &contest : contests)
        print_table(contest);
    std::printf("\n");
    for (const Row &row : totals)
        std::printf("200 characters: %-12s %7.2f ms a frame, %7.2f at worst, %5.2f relative\n",
                    row.engine->name.c_str(), row.mean_ms(), row.worst_ms(),
                    row.mean_ms() / totals[0].mean_ms());
}

void compare(const Options &options) {
    const std::vector<Entry> list = entries(options);
    if (list.empty() && !is_wanted(options, "characters"))
        return;
    const std::vector<Engine> present = engines(options);
    for (const Engine &engine : present)
        if (engine.name == "twill" || engine.name == "nvcloth")
            check_air(engine, engine.is_twill ? uint32_t{TWILL_QUALITY_DEFAULT} : 16);
    SettingsCache cache(options.cache);
    std::vector<Contest> contests;
    for (const Entry &entry : list)
        for (const twill_quality quality : entry.qualities) {
            if (!chosen(options.qualities, quality_name(quality)))
                continue;
            Contest contest{&entry.scene, quality, {}};
            for (const Engine &engine : present)
                if (engine.runs(entry.scene) && !(options.search_only && engine.is_twill))
                    contest.rows.push_back({&engine, setting_for(engine, contest, cache), {}});
            if (options.search_only)
                std::printf("%s at %s: stored\n", entry.scene.name.c_str(), quality_name(quality));
            if (options.search_only || contest.rows.empty())
                continue;
            for (long repeat = 0; repeat < options.repeats; repeat++)
                for (Row &row : contest.rows)
                    time_run(entry.scene, row);
            print_table(contest);
            contests.push_back(contest);
        }
    if (is_wanted(options, "characters"))
        compare_characters(present, options.search_only ? 0 : options.repeats, cache);
    for (const char *peer : {"nvcloth", "nvcloth-tethers", "nvcloth-thick", "jolt"})
        print_ratios(contests, peer);
    if (!contests.empty())
        write_chart(contests, options.svg);
}

} // namespace

int main(int argc, char **argv) {
    return run_program(argc, argv, usage, [](const std::vector<std::string> &words) {
        const Options options = parse(words);
        compare(options);
        if (!options.search_only && (options.meshes.empty() || !options.scenes.empty()))
            compare_bodies(options.scenes, options.engines, options.repeats);
    });
}

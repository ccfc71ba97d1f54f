#include "mesh.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <stdexcept>

namespace {

float area(const Points &x, const Triangle &t) {
    return length(cross(x[t[1]] - x[t[0]], x[t[2]] - x[t[0]])) / 2;
}

// Each triangle's three edges, low vertex first, with the vertex that faces each; sorted.
std::vector<Triangle> sides(const Mesh &mesh) {
    std::vector<Triangle> all;
    for (const Triangle &t : mesh.triangles)
        for (size_t k = 0; k < 3; k++) {
            const uint32_t a = t[k], b = t[(k + 1) % 3];
            all.push_back({std::min(a, b), std::max(a, b), t[(k + 2) % 3]});
        }
    std::sort(all.begin(), all.end());
    return all;
}

double volume(Vec3 origin, Vec3 a, Vec3 b, Vec3 c) {
    const auto from = [origin](Vec3 p) {
        return std::array<double, 3>{double(p.x) - origin.x, double(p.y) - origin.y,
                                     double(p.z) - origin.z};
    };
    const auto u = from(a), v = from(b), w = from(c);
    return u[0] * (v[1] * w[2] - v[2] * w[1]) + u[1] * (v[2] * w[0] - v[0] * w[2]) +
           u[2] * (v[0] * w[1] - v[1] * w[0]);
}

bool pierces(Vec3 p, Vec3 q, Vec3 a, Vec3 b, Vec3 c) {
    if (volume(p, a, b, c) * volume(q, a, b, c) >= 0)
        return false;
    const double side = volume(p, q, a, b);
    return side * volume(p, q, b, c) > 0 && side * volume(p, q, c, a) > 0;
}

} // namespace

Mesh grid(uint32_t columns, uint32_t rows, const std::function<Vec3(float, float)> &place,
          float jitter, uint32_t seed) {
    std::mt19937 random(seed);
    const auto shift = [&] { return jitter * (float(random() >> 8) / 8388608 - 1); };
    Mesh mesh;
    for (uint32_t j = 0; j < rows; j++)
        for (uint32_t i = 0; i < columns; i++) {
            const bool inner = i > 0 && j > 0 && i + 1 < columns && j + 1 < rows;
            const float u = (float(i) + (inner ? shift() : 0)) / float(columns - 1);
            const float v = (float(j) + (inner ? shift() : 0)) / float(rows - 1);
            mesh.points.push_back(place(u, v));
        }
    const Points &x = mesh.points;
    for (uint32_t j = 0; j + 1 < rows; j++)
        for (uint32_t i = 0; i + 1 < columns; i++) {
            const uint32_t a = j * columns + i, b = a + 1, c = a + columns, d = c + 1;
            const bool flip = jitter > 0 ? length(x[b] - x[c]) < length(x[a] - x[d]) : (i + j) % 2;
            mesh.triangles.push_back({a, c, flip ? b : d});
            mesh.triangles.push_back(flip ? Triangle{b, c, d} : Triangle{a, d, b});
        }
    return mesh;
}

Mesh sheet(uint32_t columns, uint32_t rows, float width, float depth, float jitter, uint32_t seed) {
    const auto place = [=](float u, float v) { return Vec3{u * width, 0, v * depth}; };
    return grid(columns, rows, place, jitter, seed);
}

Mesh shuffled(const Mesh &mesh) {
    Indices place(mesh.points.size());
    std::iota(place.begin(), place.end(), 0);
    std::shuffle(place.begin(), place.end(), std::mt19937(1));
    Mesh result = mesh;
    for (size_t i = 0; i < place.size(); i++)
        result.points[place[i]] = mesh.points[i];
    for (Triangle &t : result.triangles)
        t = {place[t[0]], place[t[1]], place[t[2]]};
    return result;
}

Mesh cleaned(const Mesh &mesh) {
    Mesh result;
    std::map<std::array<float, 3>, uint32_t> known;
    std::set<Triangle> seen;
    for (Triangle t : mesh.triangles) {
        const float side = length(mesh.points[t[1]] - mesh.points[t[0]]) +
                           length(mesh.points[t[2]] - mesh.points[t[0]]);
        if (!(area(mesh.points, t) > 1e-6F * side * side))
            continue;
        for (uint32_t &vertex : t) {
            const Vec3 p = mesh.points[vertex];
            const auto [entry, added] = known.insert({{p.x, p.y, p.z}, uint32_t(known.size())});
            if (added)
                result.points.push_back(p);
            vertex = entry->second;
        }
        Triangle sorted = t;
        std::sort(sorted.begin(), sorted.end());
        if (seen.insert(sorted).second)
            result.triangles.push_back(t);
    }
    return result;
}

Mesh read_obj(const std::string &path, float scale) {
    std::ifstream file(path);
    if (!file)
        throw std::runtime_error("cannot open " + path);
    Mesh mesh;
    size_t number = 0;
    for (std::string line; std::getline(file, line);) {
        const std::string where = path + ":" + std::to_string(++number) + ": ";
        std::istringstream words(line);
        std::string kind;
        words >> kind;
        if (kind == "v") {
            Vec3 p{};
            if (!(words >> p.x >> p.y >> p.z))
                throw std::runtime_error(where + "a vertex needs three numbers");
            mesh.points.push_back(scale * p);
        }
        Indices face;
        for (std::string corner; kind == "f" && words >> corner;) {
            const long count = long(mesh.points.size());
            const long index = std::strtol(corner.c_str(), nullptr, 10);
            if (index == 0 || index > count || index < -count)
                throw std::runtime_error(where + "a face names a vertex that does not exist");
            face.push_back(uint32_t(index > 0 ? index - 1 : count + index));
        }
        for (size_t k = 2; k < face.size(); k++)
            mesh.triangles.push_back({face[0], face[k - 1], face[k]});
    }
    mesh = cleaned(mesh);
    if (mesh.triangles.empty())
        throw std::runtime_error(path + " has no triangles");
    return mesh;
}

Indices vertices_where(const Mesh &mesh, const std::function<bool(Vec3)> &test) {
    Indices found;
    for (uint32_t i = 0; i < mesh.points.size(); i++)
        if (test(mesh.points[i]))
            found.push_back(i);
    return found;
}

std::vector<Edge> edges(const Mesh &mesh) {
    std::vector<Edge> pairs;
    for (const Triangle &side : sides(mesh))
        pairs.push_back({side[0], side[1]});
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    return pairs;
}

std::vector<Edge> hinge_wings(const Mesh &mesh) {
    const std::vector<Triangle> all = sides(mesh);
    std::set<Edge> wings;
    for (size_t i = 1; i < all.size(); i++)
        if (all[i - 1][0] == all[i][0] && all[i - 1][1] == all[i][1])
            wings.insert({all[i - 1][2], all[i][2]});
    return {wings.begin(), wings.end()};
}

std::vector<float> vertex_areas(const Mesh &mesh) {
    std::vector<float> areas(mesh.points.size());
    for (const Triangle &t : mesh.triangles)
        for (const uint32_t vertex : t)
            areas[vertex] += area(mesh.points, t) / 3;
    return areas;
}

Strain strain(const Mesh &rest, const std::vector<Edge> &pairs, const Points &posed) {
    std::vector<float> each;
    each.reserve(pairs.size());
    for (const auto &[a, b] : pairs) {
        const float ratio = length(posed[a] - posed[b]) / length(rest.points[a] - rest.points[b]);
        if (!std::isfinite(ratio))
            return {HUGE_VAL, HUGE_VAL};
        each.push_back(std::max(ratio - 1, 0.0F));
    }
    const auto high = each.begin() + long(each.size() * 99 / 100);
    std::nth_element(each.begin(), high, each.end());
    return {std::accumulate(each.begin(), each.end(), 0.0) / double(each.size()), *high};
}

uint32_t crossings(const Mesh &mesh, const std::vector<Edge> &pairs, const Points &posed) {
    // With triangles sorted by their least x, an edge need only look at a window of them.
    std::multimap<float, Triangle> by_x;
    float widest = 0;
    for (const Triangle &t : mesh.triangles) {
        const auto [low, high] = std::minmax({posed[t[0]].x, posed[t[1]].x, posed[t[2]].x});
        by_x.insert({low, t});
        widest = std::max(widest, high - low);
    }
    uint32_t count = 0;
    for (const Edge &edge : pairs) {
        const Vec3 p = posed[edge[0]], q = posed[edge[1]];
        const auto last = by_x.upper_bound(std::max(p.x, q.x));
        for (auto at = by_x.lower_bound(std::min(p.x, q.x) - widest); at != last; ++at) {
            const Triangle &t = at->second;
            if (std::find_first_of(t.begin(), t.end(), edge.begin(), edge.end()) == t.end())
                count += pierces(p, q, posed[t[0]], posed[t[1]], posed[t[2]]);
        }
    }
    return count;
}

// Meshes for the benchmarks, and what can be measured from positions alone.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

struct Vec3 {
    float x, y, z;
};

inline Vec3 operator+(Vec3 a, Vec3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vec3 operator-(Vec3 a, Vec3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Vec3 operator*(float s, Vec3 a) {
    return {s * a.x, s * a.y, s * a.z};
}
inline float dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float length(Vec3 a) {
    return std::sqrt(dot(a, a));
}

using Points = std::vector<Vec3>;
using Indices = std::vector<uint32_t>;
using Edge = std::array<uint32_t, 2>;
using Triangle = std::array<uint32_t, 3>;

struct Mesh {
    Points points;
    std::vector<Triangle> triangles;
};

// Vertex (i, j) is j * columns + i, at place(u, v) with u and v from 0 to 1. Diagonals alternate.
// `jitter` moves inner vertices by up to that many cells, and each cell takes its shorter diagonal.
Mesh grid(uint32_t columns, uint32_t rows, const std::function<Vec3(float, float)> &place,
          float jitter = 0, uint32_t seed = 0);

// A level rectangle from the origin, with its rows along z.
Mesh sheet(uint32_t columns, uint32_t rows, float width, float depth, float jitter = 0,
           uint32_t seed = 0);

// The same surface with its vertices renumbered at random.
Mesh shuffled(const Mesh &mesh);

// Joins vertices at one point, and drops unused vertices and flat or repeated triangles. The peers
// need that done for them.
Mesh cleaned(const Mesh &mesh);
Mesh read_obj(const std::string &path, float scale);

Indices vertices_where(const Mesh &mesh, const std::function<bool(Vec3)> &test);
std::vector<Edge> edges(const Mesh &mesh);

// For each edge between two triangles, the two vertices that face it.
std::vector<Edge> hinge_wings(const Mesh &mesh);

// A third of the area of the triangles at each vertex.
std::vector<float> vertex_areas(const Mesh &mesh);

struct Strain {
    double mean, p99;
};

// Tensile strain of the edges; compression counts as 0. Infinite if a position is not finite.
Strain strain(const Mesh &rest, const std::vector<Edge> &pairs, const Points &posed);

// How many times an edge passes through a triangle that does not share a vertex with it.
uint32_t crossings(const Mesh &mesh, const std::vector<Edge> &pairs, const Points &posed);

#include "base/fit.h"

#include <string.h>

static place between(place a, place b) {
    return (place){b.x - a.x, b.y - a.y, b.z - a.z};
}

static double squared(place a) {
    return a.x * a.x + a.y * a.y + a.z * a.z;
}

static place with_share(place sum, double share, place a) {
    return (place){sum.x + share * a.x, sum.y + share * a.y, sum.z + share * a.z};
}

rigid_fit twill_fit_means(const point_pair *pairs, uint32_t count) {
    const double share = 1.0 / count;
    rigid_fit fit = {{0, 0, 0}, {0, 0, 0}, 0, 0};
    for (const point_pair *p = pairs; p != pairs + count; p++) {
        fit.from = with_share(fit.from, share, p->from);
        fit.to = with_share(fit.to, share, p->to);
    }
    for (const point_pair *p = pairs; p != pairs + count; p++) {
        fit.spread += share * squared(between(fit.from, p->from));
        fit.change += share * squared(between(between(fit.from, p->from), between(fit.to, p->to)));
    }
    return fit;
}

static void add_product(double sums[3][3], double weight, place a, place b) {
    const double left[3] = {a.x, a.y, a.z};
    const double right[3] = {b.x, b.y, b.z};
    for (int k = 0; k < 9; k++)
        sums[k / 3][k % 3] += weight * left[k / 3] * right[k % 3];
}

/* Of a symmetric matrix with no negative eigenvalue. Squaring it leaves only the largest. That is
 * done when the square of a matrix with a trace of 1 has that trace too. */
static quat leading_eigenvector(double m[4][4]) {
    double trace = m[0][0] + m[1][1] + m[2][2] + m[3][3];
    for (int pass = 0; pass < 36 && (pass == 0 || trace < 1 - 1e-9); pass++) {
        const double scale = 1 / (trace * trace);
        double square[4][4];
        for (int i = 0; i < 4; i++)
            for (int j = 0; j <= i; j++)
                square[i][j] = square[j][i] = scale * ((m[i][0] * m[j][0] + m[i][1] * m[j][1]) +
                                                       (m[i][2] * m[j][2] + m[i][3] * m[j][3]));
        memcpy(m, square, sizeof square);
        trace = m[0][0] + m[1][1] + m[2][2] + m[3][3];
    }
    int best = 0;
    for (int k = 1; k < 4; k++)
        best = m[k][k] > m[best][best] ? k : best;
    const double *q = m[best];
    return quat_unit((quat){{(real)q[1], (real)q[2], (real)q[3]}, (real)q[0]});
}

/* Horn, "Closed-form solution of absolute orientation using unit quaternions", 1987: the turn is
 * the leading eigenvector of a matrix made from the covariance s. Here s is scaled to a norm of at
 * most 1, so adding 2 to the diagonal leaves no eigenvalue negative. */
quat twill_fit_turn(const point_pair *pairs, uint32_t count, const rigid_fit *fit, vec3 up) {
    const double size = 2 * fit->spread + fit->change;
    double s[3][3] = {{1e-7, 0, 0}, {0, 1e-7, 0}, {0, 0, 1e-7}};
    if (!(size > 1e-30))
        return (quat){.w = 1};
    add_product(s, 1e-5, place_of(up), place_of(up));
    for (const point_pair *p = pairs; p != pairs + count; p++)
        add_product(s, 1 / (size * count), between(fit->from, p->from), between(fit->to, p->to));
    double m[4][4] = {
        {2 + s[0][0] + s[1][1] + s[2][2], s[1][2] - s[2][1], s[2][0] - s[0][2], s[0][1] - s[1][0]},
        {s[1][2] - s[2][1], 2 + s[0][0] - s[1][1] - s[2][2], s[0][1] + s[1][0], s[2][0] + s[0][2]},
        {s[2][0] - s[0][2], s[0][1] + s[1][0], 2 - s[0][0] + s[1][1] - s[2][2], s[1][2] + s[2][1]},
        {s[0][1] - s[1][0], s[2][0] + s[0][2], s[1][2] + s[2][1], 2 - s[0][0] - s[1][1] + s[2][2]}};
    return leading_eigenvector(m);
}

double twill_misfit(const point_pair *pairs, uint32_t count, rigid change) {
    double sum = 0;
    for (const point_pair *p = pairs; p != pairs + count; p++)
        sum += squared(between(moved_place(change, p->from), p->to));
    return sum / count;
}

/* The angle is 4 atan(t). A rational form stands in for atan, whose bits differ between platforms.
 */
vec3 twill_turn_vector(quat turn) {
    const vec3 t = vec3_scale((turn.w < 0 ? REAL(-1) : 1) / (1 + real_abs(turn.w)), turn.v);
    return vec3_scale(4 / (1 + REAL(0.28) * vec3_dot(t, t)), t);
}

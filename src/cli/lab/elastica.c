/* The heavy elastica. Along a strip of length 1, measured from the free end, the slope obeys
 * theta'' = -load * s * cos(theta), with no moment at the free end and no slope at the clamp. */
#include "cli/lab/lab.h"

enum {
    STEPS = 400,
    HALVINGS = 50
};

/* Integrates from the tip by the leapfrog rule. Returns whether the slope stays above zero, which
 * means that the tip's slope was too steep. */
static bool too_steep(double load, double tip_slope, double *drop_over_reach) {
    const double h = 1.0 / STEPS;
    double slope = tip_slope;
    double curvature = 0;
    double drop = 0;
    double reach = 0;
    for (int i = 0; i < STEPS && slope > 0; i++) {
        slope += curvature * h / 2;
        drop += sin(slope);
        reach += cos(slope);
        curvature -= load * (i + 0.5) * h * cos(slope) * h;
        slope += curvature * h / 2;
    }
    *drop_over_reach = drop / reach;
    return slope > 0;
}

double elastica_drop_over_reach(double load) {
    double low = 0;
    double high = PI / 2;
    double droop;
    for (int i = 0; i < HALVINGS; i++) {
        double slope = (low + high) / 2;
        *(too_steep(load, slope, &droop) ? &high : &low) = slope;
    }
    (void)too_steep(load, high, &droop);
    return droop;
}

double elastica_load(double drop_over_reach) {
    double low = 1e-4;
    double high = 1e3;
    for (int i = 0; i < HALVINGS; i++) {
        double load = sqrt(low * high);
        *(elastica_drop_over_reach(load) > drop_over_reach ? &high : &low) = load;
    }
    return high;
}

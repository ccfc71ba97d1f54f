#include "no_piles.h"

#include "model/world.h"

void turn_piles_off(twill_world *world) {
    static tuning plain;
    plain = *world->tuning;
    plain.bodies.rule.slow_speed = 0;
    world->tuning = &plain;
}

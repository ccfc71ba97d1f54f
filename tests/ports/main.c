/* Runs every scene on every kernel, on one thread and on three, and compares the hashes.
 *
 *   twill_ports            with the pinned ones
 *   twill_ports --fastest  the same, on the fastest kernel and one thread only
 *   twill_ports --agree    with the scalar reference's, so it holds whatever is pinned
 *   twill_ports --print    prints what hashes.inc should hold
 *
 * The hashes show that the bits are the same everywhere. They say nothing of the physics. */
#include "stage.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    uint64_t hash;
} pinned[] = {
#include "hashes.inc"
};

static uint64_t pinned_hash(const char *name) {
    for (size_t i = 0; i < sizeof pinned / sizeof pinned[0]; i++)
        if (strcmp(pinned[i].name, name) == 0)
            return pinned[i].hash;
    return 0;
}

static bool play(const scene *which, twill_isa isa, uint32_t threads, uint64_t *hash) {
    static stage on;
    stage_open(&on, isa, threads);
    which->play(&on);
    stage_close(&on);
    *hash = on.hash;
    if (on.first_error.status != TWILL_OK)
        fprintf(stderr, "%s, %s, threads %" PRIu32 ": %s\n", which->name, twill_isa_name(isa),
                threads, on.first_error.message);
    return on.first_error.status == TWILL_OK;
}

static bool gives(const scene *which, twill_isa isa, uint32_t threads, uint64_t expected) {
    uint64_t hash;
    if (!play(which, isa, threads, &hash))
        return false;
    if (hash != expected)
        fprintf(stderr, "%s, %s, threads %" PRIu32 ": %016" PRIx64 ", not %016" PRIx64 "\n",
                which->name, twill_isa_name(isa), threads, hash, expected);
    return hash == expected;
}

static bool print_hashes(void) {
    bool sound = true;
    puts("/* Written by ./dev ports --pin. */");
    for (const scene *which = scenes; which < scenes + scene_count; which++) {
        uint64_t hash;
        sound &= play(which, TWILL_ISA_SCALAR, 1, &hash);
        printf("{\"%s\", 0x%016" PRIX64 "U},\n", which->name, hash);
    }
    return sound;
}

static bool compare(bool with_pinned, bool fastest_only) {
    twill_isa isas[8];
    const uint32_t isa_count = twill_isa_list(isas, 8), first = fastest_only ? isa_count - 1 : 0;
    for (uint32_t i = 0; i < isa_count; i++)
        if (twill_isa_fuses(isas[i])) {
            printf("%s was compiled to fuse multiply-adds\n", twill_isa_name(isas[i]));
            return false;
        }
    uint32_t matched = 0;
    for (const scene *which = scenes; which < scenes + scene_count; which++) {
        uint64_t expected = pinned_hash(which->name);
        bool same = with_pinned || play(which, TWILL_ISA_SCALAR, 1, &expected);
        for (uint32_t i = first; i < isa_count && same; i++) {
            const bool just_played = !with_pinned && isas[i] == TWILL_ISA_SCALAR;
            same = (just_played || gives(which, isas[i], 1, expected)) &&
                   (fastest_only || gives(which, isas[i], 3, expected));
        }
        matched += same;
    }
    printf("%" PRIu32 " of %" PRIu32 " scenes match on", matched, scene_count);
    for (uint32_t i = first; i < isa_count; i++)
        printf(" %s", twill_isa_name(isas[i]));
    puts(fastest_only ? "" : ", on 1 and 3 threads");
    if (with_pinned && matched < scene_count)
        puts("If the solver was meant to change, run ./dev ports --pin");
    return matched == scene_count;
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    const bool agree = strcmp(mode, "--agree") == 0, fastest = strcmp(mode, "--fastest") == 0;
    if (strcmp(mode, "--print") == 0)
        return print_hashes() ? 0 : 1;
    if (argc > 2 || (argc == 2 && !agree && !fastest)) {
        fputs("usage: twill_ports [--fastest | --agree | --print]\n", stderr);
        return 2;
    }
    return compare(!agree, fastest) ? 0 : 1;
}

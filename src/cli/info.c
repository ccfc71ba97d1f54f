#include "cli/base/system.h"
#include "cli/commands.h"
#include "cli/output/output.h"

#include <jansson.h>

static void print_list(const char *label, const json_t *names) {
    printf("%-10s", label);
    for (size_t i = 0; i < json_array_size(names); i++) {
        printf(" %s", json_string_value(json_array_get(names, i)));
    }
    printf("\n");
}

outcome command_info(const options *given) {
    twill_isa isas[16];
    json_t *isa_names = json_array();
    json_t *fabrics = json_array();
    for (uint32_t i = 0, count = twill_isa_list(isas, 16); i < count; i++) {
        json_array_append_new(isa_names, json_string(twill_isa_name(isas[i])));
    }
    for (uint32_t i = 0; twill_fabric_preset_name(i); i++) {
        json_array_append_new(fabrics, json_string(twill_fabric_preset_name(i)));
    }
    json_t *info =
        json_pack("{ss si so si so ss ss}", "version", twill_version(), "precision",
                  (int)twill_precision(), "isas", isa_names, "threads", (int)default_threads(),
                  "fabrics", fabrics, "reads", twill_mesh_formats(), "writes", output_formats());
    if (given->json) {
        (void)json_dumpf(info, stdout, JSON_INDENT(2));
        printf("\n");
    } else {
        printf("twill %s, %u-bit arithmetic\n", twill_version(), twill_precision());
        print_list("kernels", isa_names);
        printf("%-10s %u\n", "threads", default_threads());
        print_list("fabrics", fabrics);
        printf("%-10s %s\n%-10s %s\n", "reads", twill_mesh_formats(), "writes", output_formats());
    }
    json_decref(info);
    return DONE;
}

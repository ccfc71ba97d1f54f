/* The probes for fused arithmetic are linked here as a careless build would make them, and must say
 * so. twill_ports shows that they are silent in the real library. */
#include <stdbool.h>
#include <stdio.h>

bool twill_reference_fuses(void);
bool twill_fused_fuses(void);

int main(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("fma"))
        return 77;
#endif
    const bool scalar = twill_reference_fuses(), wide = twill_fused_fuses();
    printf("fusing found: scalar %d, wide %d\n", scalar, wide);
    return scalar && wide ? 0 : 1;
}

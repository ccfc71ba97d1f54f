/* Gives a fuzz target each file named, whole and then cut short at a few places. */
#include "fuzz.h"

int main(int count, char **paths) {
    static uint8_t data[1 << 20];
    REQUIRE(count > 1);
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(paths[i], "rb");
        REQUIRE(file);
        size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        printf("%s\n", paths[i]);
        for (size_t quarters = 4; quarters > 0; quarters--) {
            LLVMFuzzerTestOneInput(data, size * quarters / 4);
        }
    }
    return 0;
}

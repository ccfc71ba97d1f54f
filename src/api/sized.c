#include "api/sized.h"

#include <stdio.h>
#include <string.h>

twill_status twill_check_size(const char *name, size_t size, size_t least, size_t most,
                              twill_error *error) {
    if (size >= least && size <= most && size % sizeof(size_t) == 0)
        return TWILL_OK;
    return REFUSE(
        error,
        "%s is %llu, and this library's is %llu; set it with the defaults function or sizeof%s",
        name, (unsigned long long)size, (unsigned long long)most,
        size > most ? ", and use a library as new as the header" : "");
}

twill_status twill_take_sized(const char *name, const void *given, size_t least, size_t most,
                              void *own, twill_error *error) {
    if (!given)
        return REFUSE(error, "%s is NULL", name);
    size_t size = 0;
    memcpy(&size, given, sizeof size);
    if (twill_check_size(name, size, least, most, NULL) != TWILL_OK) {
        char field[64];
        (void)snprintf(field, sizeof field, "%s.size", name);
        return twill_check_size(field, size, least, most, error);
    }
    if (own) {
        memcpy(own, given, size);
        memcpy(own, &most, sizeof most);
    }
    return TWILL_OK;
}

void twill_give_sized(void *given, const void *own) {
    size_t size = 0;
    memcpy(&size, given, sizeof size);
    memcpy((char *)given + sizeof size, (const char *)own + sizeof size, size - sizeof size);
}

void twill_give_defaults(void *sized, size_t size, const void *defaults, size_t defaults_size) {
    if (!sized || size < sizeof size)
        return;
    memset(sized, 0, size);
    memcpy(sized, defaults, size < defaults_size ? size : defaults_size);
    memcpy(sized, &size, sizeof size);
}

/* Stands for the firmware that links the library. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef void Sink(const char *name, size_t name_len, const uint8_t *bytes, size_t len);
int64_t gamerule_demo(Sink *sink);

static void show(const char *name, size_t name_len, const uint8_t *bytes, size_t len) {
    printf("%.*s: %zu bytes, starting with %d\n", (int)name_len, name, len, bytes[0]);
}

int main(void) {
    int64_t wanderers = gamerule_demo(show);
    printf("%lld wanderers in the caverns\n", (long long)wanderers);
    return wanderers != 3;
}

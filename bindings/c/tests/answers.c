// Usage: answers FOLDER WORLD AXIS...
// Prints all that the C interface says of each reading, for tests/blob/image_c.rs to compare with the library. FOLDER
// holds the files image, f32, f64 and i32. Each lies in a block of its own size, so that a sanitizer sees an overrun.
#include <stdio.h>
#include <stdlib.h>
#include "planlib.h"

static void *read_file(const char *folder, const char *name, size_t *size) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) abort();
    *size = (size_t)ftell(file);
    rewind(file);
    void *bytes = malloc(*size);
    if (fread(bytes, 1, *size, file) != *size || fclose(file)) abort();
    return bytes;
}

static void print(planlib_status status, const planlib_answer *answer) {
    printf(" %s %u %u %u", planlib_status_name(status), answer->axis, answer->plan.index, answer->plan.tag);
}

// The plan to keep is the last of the short list.
#define ANSWER_ALL(type, suffix)                                                                            \
    do {                                                                                                    \
        size_t size, length;                                                                                \
        type *readings = read_file(argv[1], #suffix, &size);                                                \
        for (type *at = readings; at < readings + size / sizeof(type); at += count) {                       \
            planlib_plan listed[PLANLIB_SHORT_LIST_ROOM], current = {0, 0};                                 \
            planlib_answer answer;                                                                          \
            planlib_short_list_##suffix(&view, at, count, listed, PLANLIB_SHORT_LIST_ROOM, &length);        \
            for (size_t place = 0; place < length; place++) printf("%u,", (current = listed[place]).index); \
            print(planlib_lookup_##suffix(&view, at, count, &answer), &answer);                             \
            print(planlib_lookup_keeping_##suffix(&view, at, count, current, &answer), &answer);            \
            putchar('\n');                                                                                  \
        }                                                                                                   \
        free(readings);                                                                                     \
    } while (0)

int main(int argc, char **argv) {
    size_t image_size, count = (size_t)argc - 3;
    void *image = read_file(argv[1], "image", &image_size);
    uint8_t world[16];
    for (int byte = 0; byte < 16; byte++) sscanf(argv[2] + 2 * byte, "%2hhx", &world[byte]);
    planlib_view view;
    if (planlib_open(&view, image, image_size, world, (const char *const *)argv + 3, count) != PLANLIB_OK) abort();
    ANSWER_ALL(double, f64);
    ANSWER_ALL(float, f32);
    ANSWER_ALL(int32_t, i32);
    free(image);
    return 0;
}

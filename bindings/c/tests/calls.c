// Every call, used well and badly. It is C99 and C++, and needs no C library: the exit code is the line that failed.
//
// The ramp has one axis, from 0 to 0.1. Its plan is {100, -300}, but {200} at 0.1f, which is a little more than 0.1.
#include "planlib.h"
#include "ramp.h"

#define CHECK(condition) if (!(condition)) return __LINE__
#define ENDS(call, status, name) CHECK((call) == (status) && same_text(planlib_status_name(status), name))
#define SIZE sizeof ramp_image.bytes

static int same_text(const char *a, const char *b) {
    for (; *a && *a == *b; a++) b++;
    return *a == *b;
}

static planlib_status open_bytes(planlib_view *view, const void *image, size_t size) {
    return planlib_open(view, image, size, ramp_world, ramp_axes, 1);
}

static int refusals(void) {
    union { uint8_t bytes[SIZE + 8]; uint64_t alignment; } copy;
    const char *const other[] = {"slope", "grip", NULL};
    planlib_view view;
    planlib_answer answer;
    const float slope = 0.05f;
    for (size_t at = 0; at < SIZE; at++) copy.bytes[at + 4] = ramp_image.bytes[at];
    ENDS(open_bytes(&view, copy.bytes + 4, SIZE), PLANLIB_MISALIGNED, "misaligned");
    ENDS(open_bytes(&view, copy.bytes + 8, SIZE - 4), PLANLIB_NOT_AN_IMAGE, "not_an_image");
    for (size_t at = 0; at < SIZE; at++) copy.bytes[at] = ramp_image.bytes[at];
    for (size_t size = 0; size < SIZE; size++) ENDS(open_bytes(&view, copy.bytes, size), PLANLIB_CUT_SHORT, "cut_short");
    CHECK(open_bytes(&view, copy.bytes, SIZE + 1) == PLANLIB_CORRUPT);
    CHECK(open_bytes(&view, copy.bytes, SIZE_MAX) == PLANLIB_CORRUPT);
    copy.bytes[SIZE - 1] ^= 1;
    ENDS(open_bytes(&view, copy.bytes, SIZE), PLANLIB_CORRUPT, "corrupt");
    copy.bytes[8] = 200;
    ENDS(open_bytes(&view, copy.bytes, SIZE), PLANLIB_NEWER_FORMAT, "newer_format");

    ENDS(planlib_open(&view, ramp_image.bytes, SIZE, copy.bytes, ramp_axes, 1), PLANLIB_OTHER_WORLD, "other_world");
    ENDS(planlib_open(&view, ramp_image.bytes, SIZE, ramp_world, other + 1, 1), PLANLIB_OTHER_AXES, "other_axes");
    CHECK(planlib_open(&view, ramp_image.bytes, SIZE, ramp_world, other, 0) == PLANLIB_OTHER_AXES);
    CHECK(planlib_open(&view, ramp_image.bytes, SIZE, ramp_world, other, 2) == PLANLIB_OTHER_AXES);
    CHECK(planlib_open(&view, ramp_image.bytes, SIZE, ramp_world, other, SIZE_MAX) == PLANLIB_OTHER_AXES);
    ENDS(planlib_open(&view, ramp_image.bytes, SIZE, ramp_world, other + 2, 1), PLANLIB_NULL_POINTER, "null_pointer");
    CHECK(planlib_open(&view, ramp_image.bytes, SIZE, ramp_world, NULL, 1) == PLANLIB_NULL_POINTER);
    CHECK(planlib_open(&view, ramp_image.bytes, SIZE, NULL, other, 1) == PLANLIB_NULL_POINTER);
    CHECK(open_bytes(NULL, ramp_image.bytes, SIZE) == PLANLIB_NULL_POINTER);

    ENDS(open_bytes(&view, ramp_image.bytes, SIZE), PLANLIB_OK, "ok");
    CHECK(open_bytes(&view, NULL, SIZE) == PLANLIB_NULL_POINTER);
    ENDS(planlib_lookup_f32(&view, &slope, 1, &answer), PLANLIB_NOT_OPEN, "not_open");
    CHECK(same_text(planlib_status_name(7), "unknown"));
    return 0;
}

static int lookups(const planlib_view *view) {
    static const planlib_view zeroed = {0, {NULL}};
    const float end = 0.1f;
    const double exact_end = 0.1;
    const int32_t level = 0, steep = 1;
    planlib_answer first, past, answer;
    CHECK(planlib_lookup_f64(view, &exact_end, 1, &first) == PLANLIB_OK);
    CHECK(planlib_lookup_f32(view, &end, 1, &past) == PLANLIB_OK && past.plan.index != first.plan.index);
    CHECK(planlib_lookup_i32(view, &level, 1, &answer) == PLANLIB_OK && answer.plan.index == first.plan.index);
    CHECK(planlib_lookup_keeping_f32(view, &end, 1, first.plan, &answer) == PLANLIB_OK);
    CHECK(answer.plan.index == past.plan.index && answer.plan.tag == past.plan.tag);
    ENDS(planlib_lookup_i32(view, &steep, 1, &answer), PLANLIB_OUTSIDE_AXIS, "outside_axis");
    CHECK(answer.plan.tag == 0 && answer.axis == 0);

    ENDS(planlib_lookup_f32(view, &end, 0, &answer), PLANLIB_WRONG_FEATURE_COUNT, "wrong_feature_count");
    CHECK(planlib_lookup_f64(view, &exact_end, 2, &answer) == PLANLIB_WRONG_FEATURE_COUNT);
    CHECK(planlib_lookup_keeping_i32(view, &level, SIZE_MAX, past.plan, &answer) == PLANLIB_WRONG_FEATURE_COUNT);
    CHECK(planlib_lookup_f32(NULL, &end, 1, &answer) == PLANLIB_NULL_POINTER);
    CHECK(planlib_lookup_keeping_f64(view, NULL, 1, past.plan, &answer) == PLANLIB_NULL_POINTER);
    CHECK(planlib_lookup_f32(view, &end, 1, NULL) == PLANLIB_NULL_POINTER);
    CHECK(planlib_lookup_f32(&zeroed, &end, 1, &answer) == PLANLIB_NOT_OPEN);

    planlib_plan listed[PLANLIB_SHORT_LIST_ROOM];
    size_t length;
    CHECK(planlib_short_list_f64(view, &exact_end, 1, listed, PLANLIB_SHORT_LIST_ROOM, &length) == PLANLIB_OK);
    CHECK(length > 0 && listed[0].index == first.plan.index);
    CHECK(planlib_short_list_f64(view, &exact_end, 1, listed, length, &length) == PLANLIB_OK);
    ENDS(planlib_short_list_f32(view, &end, 1, listed, 0, &length), PLANLIB_TOO_LITTLE_ROOM, "too_little_room");
    CHECK(length == 0 && planlib_short_list_i32(view, &steep, 1, listed, 1, &length) == PLANLIB_OUTSIDE_AXIS);
    CHECK(planlib_short_list_f32(view, &end, 2, listed, 1, &length) == PLANLIB_WRONG_FEATURE_COUNT);
    CHECK(planlib_short_list_f32(view, &end, 1, NULL, 1, &length) == PLANLIB_NULL_POINTER);
    CHECK(planlib_short_list_f32(view, &end, 1, listed, 1, NULL) == PLANLIB_NULL_POINTER);
    return 0;
}

static int plans(const planlib_view *view) {
    const float slope = 0.05f;
    planlib_answer answer;
    planlib_array array;
    planlib_bytes bytes;
    CHECK(planlib_lookup_f32(view, &slope, 1, &answer) == PLANLIB_OK);
    CHECK(planlib_plan_array(view, answer.plan, PLANLIB_I16, &array) == PLANLIB_OK);
    const int16_t *numbers = (const int16_t *)array.data;
    CHECK(array.rows == 2 && array.columns == 1 && numbers[0] == 100 && numbers[1] == -300);
    CHECK((uintptr_t)numbers - (uintptr_t)ramp_image.bytes < SIZE);
    // In bincode: the length, 100 as 200, and -300 as the mark of two bytes and then 599.
    CHECK(planlib_plan_bytes(view, answer.plan, &bytes) == PLANLIB_OK && bytes.size == 5);
    CHECK(bytes.data[0] == 2 && bytes.data[1] == 200 && bytes.data[2] == 251 && bytes.data[3] + 256 * bytes.data[4] == 599);

    ENDS(planlib_plan_array(view, answer.plan, PLANLIB_U16, &array), PLANLIB_OTHER_TYPE, "other_type");
    CHECK(array.data == NULL && array.rows == 0 && planlib_plan_array(view, answer.plan, 99, &array) == PLANLIB_OTHER_TYPE);
    const planlib_plan unknown[] = {{0, 0}, {answer.plan.index, answer.plan.tag + 1}, {2, answer.plan.tag}};
    for (size_t at = 0; at < 3; at++) {
        ENDS(planlib_plan_bytes(view, unknown[at], &bytes), PLANLIB_UNKNOWN_PLAN, "unknown_plan");
        CHECK(bytes.data == NULL && planlib_plan_array(view, unknown[at], PLANLIB_I16, &array) == PLANLIB_UNKNOWN_PLAN);
    }
    CHECK(planlib_plan_bytes(NULL, answer.plan, &bytes) == PLANLIB_NULL_POINTER);
    CHECK(planlib_plan_bytes(view, answer.plan, NULL) == PLANLIB_NULL_POINTER);
    CHECK(planlib_plan_array(NULL, answer.plan, PLANLIB_I16, &array) == PLANLIB_NULL_POINTER);
    CHECK(planlib_plan_array(view, answer.plan, PLANLIB_I16, NULL) == PLANLIB_NULL_POINTER);
    return 0;
}

int main(void) {
    planlib_view view;
    CHECK(open_bytes(&view, ramp_image.bytes, SIZE) == PLANLIB_OK);
    int line = refusals();
    if (!line) line = lookups(&view);
    return line ? line : plans(&view);
}

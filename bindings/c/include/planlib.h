// Lookups in a planlib image, with no heap. docs/controller.md is the manual.
//
// A pointer must be null, or point to as many aligned values as its count says. Any number of threads and interrupts
// may use a view at once, as long as none is opening it. A call that fails zeroes the plan, data or length
// that it would have given.

#ifndef PLANLIB_H
#define PLANLIB_H

// Written by cbindgen from bindings/c/src. Do not edit.

#include <stddef.h>
#include <stdint.h>

// Room for any short list.
#define PLANLIB_SHORT_LIST_ROOM 49

// How a call ended. Codes 1 to 15 are misses, 16 to 31 refuse an image, and the rest are mistakes in a call.
enum planlib_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  PLANLIB_OK = 0,
  // There is not one reading for each axis.
  PLANLIB_WRONG_FEATURE_COUNT = 1,
  // A reading is NaN.
  PLANLIB_NOT_A_NUMBER = 2,
  // A reading lies beyond an end of its axis.
  PLANLIB_OUTSIDE_AXIS = 3,
  // A reading on an integer or choice axis is not a whole number.
  PLANLIB_BETWEEN_VALUES = 4,
  // The library knows no plan that works here.
  PLANLIB_NO_PLAN_KNOWN = 5,
  // Some plans may work here, but none was shown to. The short list may offer some.
  PLANLIB_NOT_SHOWN_FEASIBLE = 6,
  // The bytes do not start as an image does. A blob must be exported first.
  PLANLIB_NOT_AN_IMAGE = 16,
  // The image does not start at a multiple of 8 bytes.
  PLANLIB_MISALIGNED = 17,
  // A later release wrote the image.
  PLANLIB_NEWER_FORMAT = 18,
  // The end of the image is missing.
  PLANLIB_CUT_SHORT = 19,
  // The checksum fails, the size is too large, or the contents contradict each other.
  PLANLIB_CORRUPT = 20,
  // The image's plans rely on another world.
  PLANLIB_OTHER_WORLD = 21,
  // The image's axes have other names, another order or another number.
  PLANLIB_OTHER_AXES = 22,
  PLANLIB_NULL_POINTER = 32,
  // The view is all zeros, or its last `planlib_open` failed.
  PLANLIB_NOT_OPEN = 33,
  // The plan is none, or another library's.
  PLANLIB_UNKNOWN_PLAN = 34,
  // The plans are not arrays of the type asked for.
  PLANLIB_OTHER_TYPE = 35,
  // The short list is longer than the room given.
  PLANLIB_TOO_LITTLE_ROOM = 36,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum planlib_status planlib_status;
#else
typedef uint32_t planlib_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of the numbers in a `planlib_array`.
enum planlib_number_type
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  PLANLIB_I8 = 1,
  PLANLIB_I16,
  PLANLIB_I32,
  PLANLIB_I64,
  PLANLIB_U8,
  PLANLIB_U16,
  PLANLIB_U32,
  PLANLIB_U64,
  PLANLIB_F32,
  PLANLIB_F64,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum planlib_number_type planlib_number_type;
#else
typedef uint32_t planlib_number_type;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An open image. It owns nothing, so it may be copied and needs no closing. Its fields are private.
typedef struct planlib_view {
  size_t mark;
  const void *room[31];
} planlib_view;

// Names a plan. All zeros is no plan.
typedef struct planlib_plan {
  // The plan's place in its library's list of plans.
  uint32_t index;
  // A hash of the library, so that any other library takes this for no plan.
  uint32_t tag;
} planlib_plan;

// What a lookup found.
typedef struct planlib_answer {
  // No plan, unless the status is `PLANLIB_OK`.
  struct planlib_plan plan;
  // The first axis at fault, counted from 0, if the status blames a reading.
  uint32_t axis;
} planlib_answer;

// A plan in bincode's standard encoding, in place in its image.
typedef struct planlib_bytes {
  const uint8_t *data;
  size_t size;
} planlib_bytes;

// A plan's numbers, row after row, in place in its image and aligned for their type.
typedef struct planlib_array {
  const void *data;
  size_t rows;
  size_t columns;
} planlib_array;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Finds a plan that was shown feasible throughout the region of the readings, one for each axis, or names the miss.
planlib_status planlib_lookup_f32(const struct planlib_view *view,
                                  const float *readings,
                                  size_t count,
                                  struct planlib_answer *answer);

// `planlib_lookup_f32` for `double` readings.
planlib_status planlib_lookup_f64(const struct planlib_view *view,
                                  const double *readings,
                                  size_t count,
                                  struct planlib_answer *answer);

// `planlib_lookup_f32` for `int32_t` readings.
planlib_status planlib_lookup_i32(const struct planlib_view *view,
                                  const int32_t *readings,
                                  size_t count,
                                  struct planlib_answer *answer);

// A lookup that stays with the `current` plan while that is shown feasible and nearly as good, so that noise does not
// make the plan flap. An image of answers alone keeps no other plan.
planlib_status planlib_lookup_keeping_f32(const struct planlib_view *view,
                                          const float *readings,
                                          size_t count,
                                          struct planlib_plan current,
                                          struct planlib_answer *answer);

// `planlib_lookup_keeping_f32` for `double` readings.
planlib_status planlib_lookup_keeping_f64(const struct planlib_view *view,
                                          const double *readings,
                                          size_t count,
                                          struct planlib_plan current,
                                          struct planlib_answer *answer);

// `planlib_lookup_keeping_f32` for `int32_t` readings.
planlib_status planlib_lookup_keeping_i32(const struct planlib_view *view,
                                          const int32_t *readings,
                                          size_t count,
                                          struct planlib_plan current,
                                          struct planlib_answer *answer);

// Lists the plans worth trying at the readings: the answer, if there is one, and then the others. Check those yourself,
// throughout the axes' margins. `plans` has `room` for that many, and `length` is set to the number listed.
planlib_status planlib_short_list_f32(const struct planlib_view *view,
                                      const float *readings,
                                      size_t count,
                                      struct planlib_plan *plans,
                                      size_t room,
                                      size_t *length);

// `planlib_short_list_f32` for `double` readings.
planlib_status planlib_short_list_f64(const struct planlib_view *view,
                                      const double *readings,
                                      size_t count,
                                      struct planlib_plan *plans,
                                      size_t room,
                                      size_t *length);

// `planlib_short_list_f32` for `int32_t` readings.
planlib_status planlib_short_list_i32(const struct planlib_view *view,
                                      const int32_t *readings,
                                      size_t count,
                                      struct planlib_plan *plans,
                                      size_t room,
                                      size_t *length);

// Hands over a plan of any type as its bytes.
planlib_status planlib_plan_bytes(const struct planlib_view *view,
                                  struct planlib_plan plan,
                                  struct planlib_bytes *bytes);

// Hands over a plan as an array, if the plans are arrays of this `planlib_number_type`.
//
// A `Vec<f64>` has a row for each number, and a `Vec<[i16; 2]>` has two columns. A lone number or tuple is one row.
planlib_status planlib_plan_array(const struct planlib_view *view,
                                  struct planlib_plan plan,
                                  uint32_t number_type,
                                  struct planlib_array *array);

// A name that never changes, such as "outside_axis", or "unknown" for a number that is no `planlib_status`.
const char *planlib_status_name(uint32_t status);

// Checks an image, which must start at a multiple of 8 bytes and stay as it is while the view is in use.
//
// `world` is the 16 bytes of the world's digest, in the order in which they are printed. `axes` names the readings in
// the order in which you will pass them. Neither is kept.
planlib_status planlib_open(struct planlib_view *view,
                            const void *image,
                            size_t size,
                            const uint8_t *world,
                            const char *const *axes,
                            size_t axis_count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PLANLIB_H */

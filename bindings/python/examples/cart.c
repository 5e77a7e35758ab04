// Usage: cart X Y RADIUS
// Prints the cart's path round a spill, from the image that cart.py exports.
#include <stdio.h>
#include <stdlib.h>
#include "planlib.h"
#include "cart.h"

int main(int argc, char **argv) {
    if (argc != 4) return fputs("usage: cart X Y RADIUS\n", stderr), EXIT_FAILURE;
    const double spill[] = {atof(argv[1]), atof(argv[2]), atof(argv[3])};
    planlib_view view; planlib_answer answer; planlib_array path;
    planlib_status status = planlib_open(&view, cart_image.bytes, sizeof cart_image.bytes, cart_world, cart_axes, 3);
    if (status == PLANLIB_OK) status = planlib_lookup_f64(&view, spill, 3, &answer);
    if (status == PLANLIB_OK) status = planlib_plan_array(&view, answer.plan, PLANLIB_F64, &path);
    if (status != PLANLIB_OK) return printf("stop: %s\n", planlib_status_name(status)), EXIT_FAILURE;
    const double *at = path.data;
    for (size_t row = 0; row < path.rows; row++, at += path.columns) printf("%.3f %.3f\n", at[0], at[1]);
    return EXIT_SUCCESS;
}

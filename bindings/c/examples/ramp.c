#include <stdio.h>
#include "planlib.h"
#include "ramp.h" // planlib export ramp.plans -o ramp.h

int main(void) {
    planlib_view view; planlib_answer answer; planlib_array plan;
    const float slope[] = {0.07f};
    planlib_status status = planlib_open(&view, ramp_image.bytes, sizeof ramp_image.bytes, ramp_world, ramp_axes, 1);
    if (status == PLANLIB_OK) status = planlib_lookup_f32(&view, slope, 1, &answer);
    if (status == PLANLIB_OK) status = planlib_plan_array(&view, answer.plan, PLANLIB_I16, &plan);
    if (status != PLANLIB_OK) printf("stop: %s\n", planlib_status_name(status));
    else if (plan.rows > 0 && plan.columns > 0) printf("the plan starts with %d\n", ((const int16_t *)plan.data)[0]);
    return status;
}

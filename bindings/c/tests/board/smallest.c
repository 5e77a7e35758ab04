// What a controller links at least: it opens an image, looks `float` readings up and takes the plan.
#include "planlib.h"
#include "ramp.h"

int main(void) {
    planlib_view view;
    planlib_answer answer;
    planlib_array plan;
    const float slope = 0.07f;
    return planlib_open(&view, ramp_image.bytes, sizeof ramp_image.bytes, ramp_world, ramp_axes, 1) ||
           planlib_lookup_f32(&view, &slope, 1, &answer) || planlib_plan_array(&view, answer.plan, PLANLIB_I16, &plan);
}

#pragma once

#ifdef __cplusplus
void run_left(float* data);
void run_right(float* data);
void run_linked(float* data);
void race_on_the_right(float* data);
extern "C" {
#endif
double weighted_sum(const float* values, int count);
#ifdef __cplusplus
}
#endif

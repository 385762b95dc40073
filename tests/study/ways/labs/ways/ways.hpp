#pragma once

void run(const int* in, int* out, int n, int way);

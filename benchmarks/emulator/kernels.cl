// The first four of kernels.cu, for PoCL and Oclgrind.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void offset_copy(global const double* in, global double* out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i + 1] = in[i + 1];
}

kernel void padded_transpose(global const int* in, global int* out, int side) {
  local int tile[32][33];
  int tx = get_local_id(0), ty = get_local_id(1);
  int x = get_group_id(0) * 32 + tx, y = get_group_id(1) * 32 + ty;
  if (x < side && y < side) tile[ty][tx] = in[y * side + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  x = get_group_id(1) * 32 + tx;
  y = get_group_id(0) * 32 + ty;
  if (x < side && y < side) out[y * side + x] = tile[tx][ty];
}

kernel void tiled_product(global const float* in, global float* out, int side) {
  local float a[32][32], b[32][32];
  int tx = get_local_id(0), ty = get_local_id(1), row = get_global_id(1), col = get_global_id(0);
  float sum = 0;
  for (int base = 0; base < side; base += 32) {
    a[ty][tx] = in[row * side + base + tx];
    b[ty][tx] = in[(base + ty) * side + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 32; ++k) sum += a[ty][k] * b[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * side + col] = sum;
}

kernel void reduction(global const unsigned* in, global unsigned* out, int n) {
  local unsigned part[256];
  int i = get_global_id(0);
  unsigned t = get_local_id(0);
  part[t] = i < n ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (unsigned step = get_local_size(0) / 2; step > 0; step /= 2) {
    if (t < step) part[t] += part[t + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) out[get_group_id(0)] = part[0];
}

// The first two of kernels.cu, for Oclgrind.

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

// link: -lcusparse
#include <cusparse.h>

#include "labs/spmv/layout.hpp"
#include "labs/spmv/spmv.hpp"
#include "race.cuh"

void must(cusparseStatus_t status) { require(status == CUSPARSE_STATUS_SUCCESS, cusparseGetErrorString(status)); }

int main() {
  constexpr int kN = 1 << 20;
  Layout layout(kN);
  std::vector<int> starts(kN + 1);
  layout.fill_row_starts(/*typical=*/12, /*longest=*/kN / 4, /*percent_empty=*/12, starts.data());
  std::vector<int> places(starts[kN]);
  layout.fill_columns(starts.data(), places.data());

  int *row_starts = upload(starts), *columns = upload(places);
  float *values = upload(random_values<float>(places.size(), -8, 8)), *x = upload(random_values<float>(kN, -8, 8));
  float *ours = device_array<float>(kN), *theirs = device_array<float>(kN);

  cusparseHandle_t handle;
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t from, to;
  must(cusparseCreate(&handle));
  must(cusparseCreateCsr(&matrix, kN, kN, starts[kN], row_starts, columns, values, CUSPARSE_INDEX_32I,
                         CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  must(cusparseCreateDnVec(&from, kN, x, CUDA_R_32F));
  must(cusparseCreateDnVec(&to, kN, theirs, CUDA_R_32F));

  // Like the solution, cuSPARSE gets no look at the matrix ahead of the call.
  const float one = 1, zero = 0;
  const auto call = [&](auto function, auto last) {
    must(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, from, &zero, to, CUDA_R_32F,
                  CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  char* scratch = device_array<char>(bytes);
  race(
      "2^20 uneven rows", [&] { spmv(row_starts, columns, values, x, ours, kN); }, "cuSPARSE",
      [&] { call(cusparseSpMV, scratch); }, 0.8);
  require(download(ours, kN) == download(theirs, kN), "the products differ");
}

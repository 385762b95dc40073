#include "grader/standin/blas/call.hpp"

#include <cmath>
#include <cstdio>
#include <cstring>

#include "grader/standin/graphs/capture.hpp"
#include "grader/standin/guards.hpp"
#include "grader/standin/registered.hpp"
#include "grader/standin/streams.hpp"

namespace warplab::standin {
namespace {

double half_at(const void* pointer) {
  const unsigned bits = *static_cast<const uint16_t*>(pointer), exponent = bits >> 10 & 31, fraction = bits & 1023;
  const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                      : exponent == 0 ? fraction * 0x1p-24
                                      : (1024 + fraction) * 0x1p-25 * (1U << exponent);
  return bits >> 15 != 0 ? -size : size;
}

cudaError_t send(const wire::BlasWork& work, cudaStream_t stream, double* answer) {
  cudaError_t error = cudaSuccess;
  share_registered();
  {
    const Exchange exchange(wire::Blas{{}, on_wire(stream)}, &work, sizeof(work));
    *answer = exchange.answer<wire::Real>().value;
    error = exchange.error();
  }
  share_registered();
  guard_new_writes();
  return error;
}

cudaError_t replay(const void* work, cudaStream_t stream) {
  double unused = 0;
  return send(*static_cast<const wire::BlasWork*>(work), stream, &unused);
}

}  // namespace

wire::Matrix vector_of(const void* first, Element element, int count, int step) {
  const int64_t skipped = step < 0 ? (int64_t{1} - count) * step : 0;
  return {as_device_sees(address_of(first)) + skipped * wire::size_of(element), element, step};
}

wire::Matrix matrix_of(const void* first, Element element, int leading, cublasOperation_t operation) {
  const bool plain = operation == CUBLAS_OP_N;
  return {as_device_sees(address_of(first)), element, plain ? 1 : leading, plain ? leading : 1};
}

BlasCall::BlasCall(cublasHandle_t handle, const char* name, Routine routine) : handle_(handle) {
  std::memcpy(work.name, name, std::strcspn(name, "_"));
  work.routine = routine;
  if (handle == nullptr) fail(CUBLAS_STATUS_NOT_INITIALIZED);
}

void BlasCall::fail(cublasStatus_t status) {
  if (status_ == CUBLAS_STATUS_SUCCESS) status_ = status;
}

void BlasCall::require(const char* routine, std::initializer_list<Rule> rules) {
  for (const Rule& rule : rules) {
    if (rule.holds || status_ != CUBLAS_STATUS_SUCCESS) continue;
    std::printf(" ** On entry to %s parameter number %d had an illegal value\n", routine, rule.parameter);
    fail(CUBLAS_STATUS_INVALID_VALUE);
  }
}

wire::Scalar BlasCall::scalar(const void* pointer, Element element) {
  if (pointer == nullptr) fail(CUBLAS_STATUS_INVALID_VALUE);
  if (status_ != CUBLAS_STATUS_SUCCESS) return {};
  if (handle_->pointers == CUBLAS_POINTER_MODE_DEVICE) return {0, as_device_sees(address_of(pointer)), element};
  switch (element) {
    case Element::f64: return {*static_cast<const double*>(pointer)};
    case Element::f16: return {half_at(pointer)};
    case Element::i32: return {static_cast<double>(*static_cast<const int*>(pointer))};
    default: return {*static_cast<const float*>(pointer)};
  }
}

cublasStatus_t BlasCall::submit() {
  if (status_ != CUBLAS_STATUS_SUCCESS) return status_;
  const bool captured = work.routine != Routine::none && capturing(handle_->stream);
  const cudaError_t error = captured ? capture(handle_->stream, library_work(replay, &work, sizeof(work)))
                                     : send(work, handle_->stream, &answer_);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

cublasStatus_t BlasCall::submit(void* result, Element element) {
  if (result == nullptr) fail(CUBLAS_STATUS_INVALID_VALUE);
  if (status_ != CUBLAS_STATUS_SUCCESS) return status_;
  if (handle_->pointers == CUBLAS_POINTER_MODE_DEVICE) {
    work.c = vector_of(result, element, 1, 1);
    return submit();
  }
  fail(submit());
  if (wait_for(handle_->stream) != cudaSuccess) fail(CUBLAS_STATUS_EXECUTION_FAILED);
  if (status_ != CUBLAS_STATUS_SUCCESS) return status_;
  if (element == Element::f64) *static_cast<double*>(result) = answer_;
  if (element == Element::f32) *static_cast<float*>(result) = static_cast<float>(answer_);
  if (element == Element::i32) *static_cast<int*>(result) = static_cast<int>(answer_);
  return status_;
}

}  // namespace warplab::standin

// Two pieces of work on the even words of `data`, in whichever streams and order a test asks for.
#include "streams.hpp"

__device__ int sink;

__global__ void nothing() {}
__global__ void read(const int* data) {
  if (data[2 * threadIdx.x] == 12345) sink = 1;
}
__global__ void write(int* data, int value) { data[2 * threadIdx.x] = value; }
__global__ void add(int* data) { atomicAdd(data, 1); }
__global__ void add_by_swapping(int* data) {
  for (int guess = *data, seen; (seen = atomicCAS(data, guess, guess + 1)) != guess;) guess = seen;
}

static cudaStream_t open(Stream kind) {
  if (kind == Stream::legacy) return nullptr;
  if (kind == Stream::per_thread) return cudaStreamPerThread;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, kind == Stream::blocking ? cudaStreamDefault : cudaStreamNonBlocking);
  return stream;
}

static cudaEvent_t recorded_in(cudaStream_t stream) {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event, stream);
  return event;
}

static void submit(Work work, int* data, cudaStream_t stream) {
  static const int ones[4] = {1, 1, 1, 1};
  switch (work) {
    case Work::read: return read<<<1, 4, 0, stream>>>(data);
    case Work::write_one: return write<<<1, 4, 0, stream>>>(data, 1);
    case Work::write_two: return write<<<1, 4, 0, stream>>>(data, 2);
    case Work::write_neighbours: return write<<<1, 4, 0, stream>>>(data + 1, 3);
    case Work::add: return add<<<1, 4, 0, stream>>>(data);
    case Work::add_by_swapping: return add_by_swapping<<<1, 1, 0, stream>>>(data);
    case Work::clear: return (void)(stream ? cudaMemsetAsync(data, 0, 32, stream) : cudaMemset(data, 0, 32));
    case Work::clear_rows: return (void)cudaMemset2DAsync(data, 8, 0, 4, 4, stream);
    case Work::upload_ones:
      return (void)(stream ? cudaMemcpyAsync(data, ones, sizeof ones, cudaMemcpyHostToDevice, stream)
                           : cudaMemcpy(data, ones, sizeof ones, cudaMemcpyHostToDevice));
  }
}

void run_pair(int* data, Work first, Stream first_in, Between between, Work second, Stream second_in) {
  void* scratch;
  cudaMalloc(&scratch, 4);
  const cudaStream_t a = open(first_in), b = open(second_in), third = open(Stream::non_blocking);
  cudaEvent_t event = recorded_in(a);
  submit(first, data, a);
  switch (between) {
    case Between::nothing: break;
    case Between::event: cudaStreamWaitEvent(b, recorded_in(a)); break;
    case Between::event_by_way_of_a_third_stream:
      cudaStreamWaitEvent(third, recorded_in(a));
      cudaStreamWaitEvent(b, recorded_in(third));
      break;
    case Between::event_recorded_too_early: cudaStreamWaitEvent(b, event); break;
    case Between::event_recorded_again_elsewhere:
      cudaEventRecord(event, a);
      cudaEventRecord(event, third);
      cudaStreamWaitEvent(b, event);
      break;
    case Between::event_after_very_many:
      for (int i = 0; i < 5000; ++i) recorded_in(third);
      cudaStreamWaitEvent(b, recorded_in(a));
      break;
    case Between::wait_in_the_wrong_stream: cudaStreamWaitEvent(third, recorded_in(a)); break;
    case Between::stream_synchronize: cudaStreamSynchronize(a); break;
    case Between::wrong_stream_synchronize: cudaStreamSynchronize(b); break;
    case Between::stream_query:
      while (cudaStreamQuery(a) != cudaSuccess) continue;
      break;
    case Between::event_synchronize: cudaEventSynchronize(recorded_in(a)); break;
    case Between::device_synchronize: cudaDeviceSynchronize(); break;
    case Between::host_function:
      cudaLaunchHostFunc(
          a, [](void*) {}, nullptr);
      break;
    case Between::default_stream_launch: nothing<<<1, 1>>>(); break;
    case Between::default_stream_event: recorded_in(nullptr); break;
    case Between::default_stream_synchronize: cudaStreamSynchronize(nullptr); break;
    case Between::plain_copy: cudaMemcpy(scratch, &first, 4, cudaMemcpyHostToDevice); break;
    case Between::free: cudaFree(scratch); break;
    case Between::stream_ordered_free: cudaFreeAsync(scratch, third); break;
  }
  submit(second, data, b);
}

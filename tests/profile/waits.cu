// Each scenario, named by the first argument, either waits as it must or lacks one wait. A line that should be blamed
// ends with the name of its scenario.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

constexpr int kInts = 4096, kBytes = kInts * sizeof(int);

__managed__ int answer;

__global__ void fill(int* out, int value) { out[blockIdx.x * blockDim.x + threadIdx.x] = value; }
__global__ void twice(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void set_answer() { answer = 7; }
__global__ void greet() { printf("hello\n"); }

void fill_all(int* out, cudaStream_t stream = nullptr) { fill<<<kInts / 256, 256, 0, stream>>>(out, 7); }

int main(int, char** words) {
  const std::string scenario = words[1];
  int *managed, *pinned, *device, *other;
  cudaMallocManaged(&managed, kBytes);
  cudaMallocHost(&pinned, kBytes);
  cudaMalloc(&device, kBytes);
  cudaMalloc(&other, kBytes);
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEvent_t event;
  cudaEventCreate(&event);
  fill_all(device);
  cudaDeviceSynchronize();

  if (scenario == "managed") {
    fill_all(managed);
    return managed[100];  // managed
  }
  if (scenario == "variable") {
    set_answer<<<1, 1>>>();
    return answer;  // variable
  }
  if (scenario == "copy") {
    cudaMemcpyAsync(pinned, device, kBytes, cudaMemcpyDeviceToHost, first);
    return pinned[0];  // copy
  }
  if (scenario == "wrong-stream") {
    cudaMemcpyAsync(pinned, device, kBytes, cudaMemcpyDeviceToHost, second);
    cudaStreamSynchronize(first);
    return pinned[0];  // wrong-stream
  }
  if (scenario == "early-event") {
    cudaEventRecord(event, first);
    fill_all(pinned, first);
    cudaEventSynchronize(event);
    return pinned[0];  // early-event
  }
  if (scenario == "registered") {
    int* own = static_cast<int*>(aligned_alloc(kBytes * 4, kBytes * 4));
    cudaHostRegister(own, kBytes * 4, cudaHostRegisterDefault);
    for (int i = 0; i < 4; ++i) cudaMemcpyAsync(own + i * kInts, device, kBytes, cudaMemcpyDeviceToHost, first);
    return own[0];  // registered
  }
  if (scenario == "fwrite") {
    fill_all(managed);
    FILE* file = fopen(words[2], "wb");
    return fwrite(managed, 1, kBytes, file) == kBytes ? 7 : 0;  // fwrite
  }
  if (scenario == "ofstream") {
    fill_all(managed);
    std::ofstream file(words[2]);
    return file.write(reinterpret_cast<char*>(managed), kBytes).flush() ? 7 : 0;  // ofstream
  }
  if (scenario == "threads") {
    fill_all(managed);
    int seen[4];
    std::thread readers[4];
    for (int i = 0; i < 4; ++i) readers[i] = std::thread([&, i] { seen[i] = managed[i * 1000]; });  // threads
    for (std::thread& reader : readers) reader.join();
    return seen[0] & seen[1] & seen[2] & seen[3];
  }

  if (scenario == "race") {
    fill<<<1, 32, 0, first>>>(other, 7);
    twice<<<1, 32, 0, second>>>(other, device);
  }
  if (scenario == "race-with-copy") {
    fill<<<1, 32, 0, first>>>(other, 7);
    cudaMemcpyAsync(pinned, other, 128, cudaMemcpyDeviceToHost, second);
  }
  if (scenario == "lost-printf") greet<<<1, 1>>>();
  if (scenario == "full-printf-buffer") {
    cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 20);
    greet<<<20, 250>>>();
    cudaDeviceSynchronize();
  }

  if (scenario == "fine") {
    int sum = 0, pageable[32];
    fill_all(managed);
    cudaDeviceSynchronize();
    sum += managed[0];

    // CUDA finishes these before it returns.
    cudaMemcpyAsync(pageable, device, sizeof pageable, cudaMemcpyDeviceToHost, first);
    cudaMemset(managed, 0, kBytes);
    sum += pageable[0] + managed[0];
    fill_all(managed);
    cudaMemcpy(pageable, managed, sizeof pageable, cudaMemcpyDefault);
    sum += managed[0];

    // The kernel only reads the input, and writes beside what the host reads.
    twice<<<1, 32>>>(managed, managed + 32);
    sum += managed[0] + managed[64];

    // One half is read while the other is on its way.
    cudaMemcpyAsync(pinned, device, 100, cudaMemcpyDeviceToHost, first);
    cudaEventRecord(event, first);
    cudaMemcpyAsync(pinned + 25, device, 100, cudaMemcpyDeviceToHost, first);
    while (cudaEventQuery(event) != cudaSuccess) continue;
    sum += pinned[24];

    set_answer<<<1, 1>>>();
    greet<<<1, 1>>>();
    cudaStreamSynchronize(nullptr);
    return (sum + answer) / 7;
  }
  if (scenario == "own-handler") {
    signal(SIGSEGV, [](int) { _Exit(1); });
    fill_all(managed);
    return managed[0];
  }
  return 7;
}

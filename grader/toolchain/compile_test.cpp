#include "grader/toolchain/compile.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "common/error.hpp"
#include "grader/sandbox/process.hpp"
#include "grader/toolchain/host_code.hpp"
#include "grader/toolchain/link.hpp"

namespace warplab::toolchain {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Each test starts with an empty cache.
class Toolchain : public testing::Test {
 protected:
  Toolchain() { ::setenv("WARPLAB_CACHE", (folder_ / "cache").c_str(), 1); }
  ~Toolchain() override { ::unsetenv("WARPLAB_CACHE"); }

  fs::path save(const std::string& name, const std::string& text) const {
    write_file(folder_ / name, text);
    return folder_ / name;
  }

  /// Just enough of a CUDA runtime for a file with no launches.
  static fs::path runtime_and(const std::string& code) {
    return compile_host_code({.file = "runtime.cpp", .text = R"(extern "C" {
        void __cudaRegisterFatBinary() {} void __cudaRegisterFatBinaryEnd() {} void __cudaUnregisterFatBinary() {}
        void __cudaInitModule() {} })" + code});
  }

  const ScratchDirectory folder_;
};

TEST_F(Toolchain, CompilesASubmissionOnceWhereverItIs) {
  const std::string text = R"(#include "util/tuile é.cuh"
__global__ void sum(int* out) {
  __shared__ int tile[width];
  int unused;
  tile[threadIdx.x] = lane();
  __syncthreads();
  atomicAdd(out, tile[3]);
}
void launch(int* out) { sum<<<1, width>>>(out); }
)";
  const std::string header = "constexpr int width = 64;\ninline __device__ int lane() { return threadIdx.x % 32; }\n";
  save("it's \"mine\" $(x)/util/tuile é.cuh", header);
  const fs::path file = save("it's \"mine\" $(x)/-転置 (1).cu", text);
  const Compiled first = compile(read_source(file));
  ASSERT_FALSE(first.problem) << first.messages;
  EXPECT_FALSE(first.from_cache);
  EXPECT_THAT(first.ptx, HasSubstr(" \"source.cu\""));
  EXPECT_THAT(first.ptx, HasSubstr(" \"util/tuile é.cuh\""));
  EXPECT_THAT(first.messages, HasSubstr(file.string() + "(4): warning"));
  EXPECT_THAT(first.messages, Not(HasSubstr("ptxas")));
  EXPECT_THAT(first.functions, Contains("launch(int*)"));
  EXPECT_EQ(read_file(first.cubin, 4), "\177ELF");
  ASSERT_EQ(first.kernels.size(), 1);
  EXPECT_EQ(first.kernels[0].name, "_Z3sumPi");
  EXPECT_EQ(first.kernels[0].shared_bytes, 256);
  EXPECT_GT(first.kernels[0].registers, 0);

  save("other/util/tuile é.cuh", header);
  const Compiled second = compile(read_source(save("other/my copy.cu", "\xef\xbb\xbf" + text)));
  EXPECT_TRUE(second.from_cache);
  EXPECT_THAT(second.messages, HasSubstr("other/my copy.cu(4): warning"));

  save("other/util/tuile é.cuh", "constexpr int width = 64;\n\n#error changed\n");
  const Compiled third = compile(read_source(folder_ / "other/my copy.cu"));
  ASSERT_TRUE(third.problem);
  EXPECT_THAT(third.problem->message, HasSubstr("other/util/tuile é.cuh:3: #error changed"));
}

TEST_F(Toolchain, AProgramOfOnesOwnFollowsItsHeadersAndFlags) {
  save("common/book.h", "inline __device__ int twice(int x) { return 2 * x; }\n");
  save("a b,c/limit.h", "#define LIMIT 7\n");
  const fs::path file = save("chapter/main.cu", R"(#include "../common/book.h"
#include <limit.h>
#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)
static_assert(sizeof(GREETING) == sizeof("a $b, `c`") && sizeof(EXPANDED(PAIR)) == sizeof("1,2"));
__global__ void kernel(int* out) { *out = twice(*out) + LIMIT; }
int main() {}
)");
  const CompileOptions options{.confined = false,
                               .flags = {"-I", folder_ / "a b,c", "-DGREETING=\"a $b, `c`\"", "-DPAIR=1,2"}};
  const Compiled first = compile(read_source(file), options);
  ASSERT_FALSE(first.problem) << first.messages;
  EXPECT_THAT(first.functions, Contains("main"));
  EXPECT_THAT(first.ptx, HasSubstr(" \"../common/book.h\""));
  ASSERT_EQ(first.files.size(), 3);
  EXPECT_EQ(first.files[1].name, "../common/book.h");
  EXPECT_EQ(first.files[1].path, folder_ / "common/book.h");
  EXPECT_TRUE(compile(read_source(file), options).from_cache);

  save("a b,c/limit.h", "#define LIMIT 12345\n");
  EXPECT_THAT(compile(read_source(file), options).ptx, HasSubstr("12345"));
}

TEST_F(Toolchain, LinksPastALeftOverMainAndNamesWhatIsMissing) {
  // std::max comes only with the part of <cmath> that the first try leaves out.
  const Compiled compiled = compile(read_source(save("host.cu", R"(void elsewhere(const float*);
int answer() { return std::max(41, 42); }
int main() { elsewhere(nullptr); }
)")));
  ASSERT_FALSE(compiled.problem) << compiled.messages;
  const fs::path entry = runtime_and("int answer(); extern \"C\" int __wrap_main() { return answer(); }");
  const Linked submission = link(compiled, {.inputs = {entry}});
  ASSERT_FALSE(submission.problem) << submission.messages;
  const sandbox::Outcome outcome = sandbox::run(
      {.arguments = {submission.executable}, .confinement = {.profile = sandbox::Confinement::Profile::program}});
  EXPECT_EQ(outcome.shell_status(), 42);

  const Linked program = link(compiled, {.inputs = {entry}, .submission = false});
  EXPECT_THAT(program.undefined, ElementsAre("elsewhere(const float*)"));
  EXPECT_TRUE(program.problem);
}

TEST_F(Toolchain, TakesCxx20LambdasAndConstexprAndStillTakesCxx17) {
  const Compiled newer = compile(read_source(save("newer.cu", R"(#include <algorithm>
#include <concepts>
template <std::integral T, class F> __global__ void each(volatile T* out, F f) { *out += std::min(f(*out), 3); }
void launch(int* out) { each<<<1, 1>>>(out, [=] __device__(int x) { return 2 * x; }); }
)")));
  EXPECT_FALSE(newer.problem);
  EXPECT_EQ(newer.messages, "");
  const Compiled older = compile(read_source(save("older.cu", R"(int concept = std::max(1, 2);
__device__ float lerp(float a, float b, float t) { return a + t * (b - a); }
)")));
  EXPECT_FALSE(older.problem) << older.messages;
  const Compiled slip = compile(read_source(save("slip.cu", "consteval int one() { return 1; }\nint two = once();\n")));
  ASSERT_TRUE(slip.problem);
  EXPECT_EQ(slip.problem->line, 2);
}

TEST_F(Toolchain, HostCodeIsRebuiltOnlyWhenItOrAHeaderChanges) {
  save("a lab/size.hpp", "constexpr int size = 1;\n");
  const HostCode code{.file = save("a lab/cases.cpp", "#include \"size.hpp\"\nint get() { return size; }\n"),
                      .output = HostCode::Output::shared_library};
  const fs::path first = compile_host_code(code);
  EXPECT_EQ(compile_host_code(code), first);
  save("a lab/size.hpp", "constexpr int size = 2;\n");
  EXPECT_NE(read_file(compile_host_code(code)), read_file(first));
  save("a lab/cases.cpp", "nonsense\n");
  EXPECT_THAT([&] { compile_host_code(code); }, testing::ThrowsMessage<Error>(HasSubstr("cases.cpp:1")));
}

TEST_F(Toolchain, ACLibraryWithCudasOwnFunctionsDoesNotClash) {
  // As glibc 2.42 declares them.
  save("glibc/bits/mathcalls.h", R"(#include_next <bits/mathcalls.h>
extern double rsqrt(double) noexcept(true), sinpi(double) noexcept(true), cospi(double) noexcept(true);
extern float rsqrtf(float) noexcept(true), sinpif(float) noexcept(true), cospif(float) noexcept(true);
)");
  const Source source = read_source(save("root.cu", R"(__global__ void kernel(float* x) { *x = rsqrtf(*x); }
double on_the_host(double x) { return rsqrt(x) + sinpi(x); }
)"));
  const Compiled compiled = compile(source, {.confined = false, .flags = {"-isystem", folder_ / "glibc"}});
  ASSERT_FALSE(compiled.problem) << compiled.messages;
  EXPECT_THAT(compiled.ptx, HasSubstr("rsqrt.approx"));
}

TEST_F(Toolchain, AnArchitectureThatNvccLacksIsNotTheStudentsFault) {
  const Source source = read_source(save("right.cu", "__global__ void kernel() {}\n"));
  EXPECT_THAT([&] { compile(source, {.architecture = 21}); }, testing::ThrowsMessage<Error>(HasSubstr("_21")));
}

}  // namespace
}  // namespace warplab::toolchain

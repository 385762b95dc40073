// What is said about files that do not compile, and about compilers that cannot be used.
#include <gmock/gmock.h>

#include <cstdlib>
#include <functional>

#include "common/error.hpp"
#include "common/text.hpp"
#include "grader/toolchain/advice.hpp"
#include "grader/toolchain/cache.hpp"
#include "grader/toolchain/compile.hpp"
#include "grader/toolchain/nvcc_output.hpp"

namespace warplab::toolchain {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

class Files : public testing::Test {
 protected:
  Files() { ::setenv("WARPLAB_CACHE", (folder_ / "cache").c_str(), 1); }
  ~Files() override {
    for (const char* name : {"WARPLAB_CACHE", "WARPLAB_NVCC", "WARPLAB_CXX"}) ::unsetenv(name);
  }

  Source saved(const std::string& bytes) const {
    write_file(folder_ / "work/x.cu", bytes);
    return read_source(folder_ / "work/x.cu");
  }

  std::string refusal(const std::string& bytes, const CompileOptions& options = {}) const {
    return compile(saved(bytes), options).problem.value_or(Problem{"it compiled"}).message;
  }

  void pretend_nvcc_is(const std::string& version) const {
    write_file(folder_ / "kit/bin/nvcc", "#!/bin/sh\necho 'Cuda compilation tools, release x, V" + version + "'\n");
    fs::permissions(folder_ / "kit/bin/nvcc", fs::perms::owner_all);
    ::setenv("WARPLAB_NVCC", (folder_ / "kit/bin/nvcc").c_str(), 1);
  }

  const ScratchDirectory folder_;
};

TEST_F(Files, TheWayAFileWasSavedDoesNotChangeItsHash) {
  const std::string clean = saved("// é\nint x;\n").hash;
  EXPECT_EQ(saved("\xef\xbb\xbf// é\r\nint x;").hash, clean);
  EXPECT_EQ(saved("// \xe9\rint x;\r").hash, clean);
  EXPECT_NE(saved("// é\nint y;\n").hash, clean);
}

TEST_F(Files, WhatIsNotSourceIsNamed) {
  EXPECT_THAT(refusal(""), HasSubstr("x.cu is empty"));
  EXPECT_THAT(refusal("\xef\xbb\xbf \r\n"), HasSubstr("x.cu is empty"));
  EXPECT_THAT(refusal("%PDF-1.7\n\0\1"s), HasSubstr("x.cu is a PDF"));
  EXPECT_THAT(refusal("{\\rtf1\\ansi int x;}"), HasSubstr("rich text"));
  EXPECT_THAT(refusal(R"({"cells": [{"cell_type": "code"}]})"), HasSubstr("Jupyter notebook"));
  EXPECT_THAT(refusal("abc\0\0\0\0\1\2\3"s), HasSubstr("binary data"));
  EXPECT_THAT(refusal(std::string(max_source_bytes + 1, ';')), HasSubstr("source size limit of 1 MiB"));
  EXPECT_THAT([&] { read_source(folder_.path()); }, ThrowsMessage<Error>(HasSubstr("is a folder")));
}

TEST_F(Files, HelpersAreOnlyHeadersInOrBelowTheFolder) {
  write_file(folder_ / "work/util/a.cuh", "#include \"b.h\"\n#include \"a.cuh\"\n");
  for (const char* name : {"work/util/b.h", "work/unused.h", "work/student02.cu", "above.h"})
    write_file(folder_ / name, "");
  fs::create_symlink("../above.h", folder_ / "work/link.h");
  fs::create_directory_symlink("..", folder_ / "work/up");
  std::string text;
  for (const std::string& name :
       {"./util/a.cuh"s, "student02.cu"s, "../above.h"s, "link.h"s, "up/above.h"s, (folder_ / "above.h").string()}) {
    text += "  # include \"" + name + "\"\n";
  }
  std::vector<std::string> names;
  for (const SourceFile& helper : saved(text).helpers) names.push_back(helper.name);
  EXPECT_THAT(names, testing::ElementsAre("util/a.cuh", "util/b.h"));
}

TEST_F(Files, PastedQuotesAreNamedButOnlyInCode) {
  const Compiled compiled = compile(saved("// “fine”\nconst char* a = \"“fine”\";\nconst char* b = “\x1b[2Jno”;\n"));
  ASSERT_TRUE(compiled.problem);
  EXPECT_EQ(compiled.problem->line, 3);
  EXPECT_THAT(compiled.problem->message, HasSubstr("x.cu:3: this line has a typographic (smart) quote, “ (U+201C)"));
  EXPECT_THAT(compiled.messages, Not(HasSubstr("\x1b")));

  const std::vector<SourceFile> files{{"x.cu", "x.cu", "f(\"–\", y); /* – */ // ’\n"}};
  EXPECT_EQ(explain_compile_errors("x.cu(1): error: identifier \"y\" is undefined\n", files, true).message,
            "x.cu:1: identifier \"y\" is undefined.");
}

TEST_F(Files, AnErrorThatAnnouncesAListIsGivenWithItsFirstItem) {
  EXPECT_THAT(refusal("int f(int x) {\n  if (x) goto done;\n  dim3 grid(x);\ndone:\n  return x;\n}\n"),
              HasSubstr("x.cu:2: transfer of control bypasses initialization of: variable \"grid\""));
}

TEST_F(Files, WhatCuda13RemovedPointsToItsReplacement) {
  if (toolkit().major < 13) GTEST_SKIP() << "this nvcc still accepts some of it";
  const std::string message = refusal(R"(void host(int* x, cudaDeviceProp p) {
  cudaMemPrefetchAsync(x, 4, 0);
  cudaMemAdvise(x, 4, cudaMemAdviseSetReadMostly, 0);
  cudaThreadSynchronize();
  *x = p.memoryClockRate;
}
texture<float, 1> image;
)");
  EXPECT_THAT(message, AllOf(HasSubstr("texture references"), HasSubstr("cudaMemPrefetchAsync takes a location"),
                             HasSubstr("x.cu:3: Since CUDA 13 cudaMemAdvise"), HasSubstr("Use cudaDeviceSynchronize"),
                             HasSubstr("cudaDevAttrMemoryClockRate")));
  // These are found by later steps of nvcc, each in its own words.
  EXPECT_THAT(refusal("__global__ void kernel(int* x) { *x = __shfl_up(*x, 1); }\n"), HasSubstr("__shfl_up_sync"));
  EXPECT_THAT(refusal("__global__ void kernel(int* x) { *x = __ballot(*x); }\n"), HasSubstr("__ballot_sync"));
  EXPECT_THAT(refusal("__global__ void kernel() { cudaDeviceSynchronize(); }\n"), HasSubstr("a kernel cannot call"));
}

TEST_F(Files, ACompilePastALimitNamesIt) {
  std::string macros = "#define M0 x\n";
  for (int i = 1; i <= 40; ++i) {
    const std::string previous = " M" + std::to_string(i - 1);
    macros.append("#define M").append(std::to_string(i)).append(previous).append(previous).append("\n");
  }
  EXPECT_THAT(refusal(macros + "M40\n", {.limits = {.time = 1s}}), HasSubstr("compile time limit of 1 s"));
  EXPECT_THAT(refusal(macros + "#define F(x) x\nF(M40)\n", {.limits = {.memory_bytes = 200 << 20}}),
              HasSubstr("compile memory limit of 200 MiB"));
}

TEST_F(Files, AnUnusableCompilerIsNamedWithTheReason) {
  const auto says = [](const std::string& text) { return ThrowsMessage<Error>(HasSubstr(text)); };
  ::setenv("WARPLAB_NVCC", "/absent/nvcc", 1);
  EXPECT_THAT(find_toolkit, says("/absent/nvcc does not exist"));
  pretend_nvcc_is("11.8.89");
  EXPECT_THAT(find_toolkit, says("is CUDA 11.8.89, which is too old"));
  pretend_nvcc_is("13.0.88");
  EXPECT_THAT(find_toolkit, says("has no cuda_runtime.h"));
  write_file(folder_ / "kit/include/cuda_runtime.h", "");
  EXPECT_EQ(find_toolkit().version, "13.0.88");
  write_file(folder_ / "kit/include/crt/host_config.h", "#if __GNUC__ > 9\n");
  EXPECT_THAT(find_toolkit, says("g++ 10 to 9, and /"));
  EXPECT_THAT(find_toolkit, says("apt-get install g++-9\n"));
  ::setenv("WARPLAB_CXX", "/absent/g++", 1);
  EXPECT_THAT(find_toolkit, says("/absent/g++, which does not run"));
}

TEST_F(Files, ACompilerChosenByNameIsFoundPastCcache) {
  const fs::path real = find_toolkit().host_compiler;
  write_file(folder_ / "ccache", "#!/bin/sh\necho ccache\n");
  fs::permissions(folder_ / "ccache", fs::perms::owner_all);
  fs::create_symlink("ccache", folder_ / real.filename());
  const std::string path = environment_value("PATH").value_or("");
  ::setenv("PATH", join({folder_.path(), real.parent_path(), path}, ":").c_str(), 1);
  ::setenv("WARPLAB_CXX", real.filename().c_str(), 1);
  EXPECT_EQ(find_toolkit().host_compiler, real);
  ::setenv("PATH", path.c_str(), 1);
}

TEST_F(Files, TheCacheDropsTheLeastRecentlyUsedAndWhatIsDamaged) {
  write_file(folder_ / "data", std::string(100'000, 'x'));
  const auto store = [&](const std::string& key, std::chrono::hours age) {
    fs::last_write_time(cache::store(key, {folder_ / "data"}), fs::file_time_type::clock::now() - age);
  };
  store("old", 3h);
  store("used-again", 4h);
  store("new", 2h);
  ASSERT_TRUE(cache::find("used-again"));
  cache::prune(250'000, 1h);
  EXPECT_FALSE(cache::find("old"));
  EXPECT_TRUE(cache::find("new"));
  cache::prune(0, 1h);
  ASSERT_TRUE(cache::find("new")) << "it was used within the hour";
  write_file(*cache::find("new") / "data", "cut short");
  EXPECT_FALSE(cache::find("new"));
}

TEST_F(Files, TheCacheGivesBackOnlyWhatWasStoredUnderThatKey) {
  write_file(folder_ / "program", "1234");
  fs::permissions(folder_ / "program", fs::perms::owner_all);
  const fs::path other = cache::store("other", {folder_ / "program"});
  const std::vector<std::function<void(const fs::path&)>> harms = {
      [](const fs::path& entry) { write_file(entry / "program", "1235"); },
      [](const fs::path& entry) { fs::permissions(entry / "program", fs::perms::owner_read); },
      [](const fs::path& entry) { fs::rename(entry / "program", entry / "programme"); },
      [](const fs::path& entry) { write_file(entry / "seal", ""); },
      [](const fs::path& entry) { fs::remove_all(entry), write_file(entry, "a file"); },
      [&](const fs::path& entry) { fs::remove_all(entry), fs::copy(other, entry); }};
  for (const auto& harm : harms) {
    const fs::path entry = cache::store("key", {folder_ / "program"});
    ASSERT_EQ(cache::find("key"), entry);
    harm(entry);
    EXPECT_FALSE(cache::find("key")) << &harm - harms.data();
  }
}

TEST(PtxasReport, ADeviceFunctionsStackIsNotTheKernels) {
  const auto kernels = kernel_resources(R"(ptxas info    : Compiling entry function '_Z1kv' for 'sm_90'
ptxas info    : Function properties for _Z1kv
    16 bytes stack frame, 4 bytes spill stores, 8 bytes spill loads
ptxas info    : Used 24 registers, used 1 barriers, 16 bytes cumulative stack size, 128 bytes smem
ptxas info    : Function properties for _Z1fv
    99 bytes stack frame, 99 bytes spill stores, 99 bytes spill loads
)");
  EXPECT_THAT(kernels, testing::ElementsAre(testing::FieldsAre("_Z1kv", 24, 128, 16, 4, 8, 1)));
}

}  // namespace
}  // namespace warplab::toolchain

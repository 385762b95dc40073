#include "grader/classroom/jobs/job.hpp"

#include <chrono>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"
#include "grader/classroom/downloads/upload.hpp"
#include "grader/sandbox/process.hpp"

namespace warplab::classroom {
namespace {

/// `check` has limits of its own that end any submission long before this, so reaching it is our fault.
constexpr std::chrono::minutes kBackstop{20};

void unset_variable(std::vector<std::string>& environment, const std::string& name) {
  std::erase_if(environment, [&](const std::string& entry) { return entry.starts_with(name + '='); });
}

void set_variable(std::vector<std::string>& environment, const std::string& name, const std::string& value) {
  unset_variable(environment, name);
  environment.push_back(name + '=' + value);
}

sandbox::Command check_command(const Job& job, const Marking& marking, const fs::path& drafts, const std::string& gpu) {
  sandbox::Command command{.arguments = {marking.program, "check", marking.lab_folder,
                                         job.file.starts_with('-') ? "./" + job.file : job.file, "--json",
                                         drafts / "json", "--html", drafts / "html", "--no-machine-code"},
                           .environment = sandbox::inherited_environment(),
                           // So that feedback names the student's file, and not our folders.
                           .directory = job.folder / "source",
                           .error = sandbox::Stream::capture,
                           .limits = {.wall_time = kBackstop}};
  command.arguments.insert(command.arguments.end(), marking.options.begin(), marking.options.end());
  if (job.seed) command.arguments.insert(command.arguments.end(), {"--seed", std::to_string(*job.seed)});
  // These may be relative to our folder, and the check runs in another.
  unset_variable(command.environment, "WARPLAB_LABS");
  unset_variable(command.environment, "WARPLAB_COMMAND");
  set_variable(command.environment, "WARPLAB_CACHE", fs::absolute(cache_directory()));
  if (const auto nvcc = environment_value("WARPLAB_NVCC"); nvcc && contains(*nvcc, "/")) {
    set_variable(command.environment, "WARPLAB_NVCC", fs::absolute(*nvcc));
  }
  set_variable(command.environment, "WARPLAB_FEEDBACK", "1");
  set_variable(command.environment, "NO_COLOR", "1");
  set_variable(command.environment, "COLUMNS", "100");
  set_variable(command.environment, "LC_ALL", "C.UTF-8");
  if (!gpu.empty()) set_variable(command.environment, "CUDA_VISIBLE_DEVICES", gpu);
  return command;
}

/// The reason that `check` gave, without any progress lines before it.
std::string reason(const sandbox::Outcome& outcome) {
  constexpr std::string_view kLead = "warplab: ";
  const size_t at = ("\n" + outcome.error).rfind("\n" + std::string(kLead));
  if (outcome.shell_status() != 2 || at == std::string::npos) return "the check " + sandbox::describe(outcome);
  return std::string(trim(outcome.error.substr(at + kLead.size())));
}

}  // namespace

std::map<std::string, std::string> Job::sources() const {
  std::map<std::string, std::string> all{{file, read_file(folder / "source" / file)}};
  for (const auto& entry : fs::recursive_directory_iterator(folder / "source")) {
    const std::string name = entry.path().lexically_relative(folder / "source");
    // A name with a dot in front is never a student's: it is what a killed run left half written.
    if (entry.is_regular_file() && !is_litter(name)) all[name] = read_file(entry.path());
  }
  return all;
}

std::optional<Verdict> Job::verdict() const try {
  if (!fs::exists(html()) || !fs::exists(text())) return std::nullopt;
  return parse_verdict(read_file(json()));
} catch (const Error&) {
  return std::nullopt;
}

bool Job::ended() const { return fs::exists(json()) || fs::exists(error()); }

Job prepare_job(const fs::path& store, const Marking& marking, const std::string& file,
                const std::map<std::string, std::string>& sources) {
  std::vector<std::string_view> texts, everything{marking.fingerprint, marking.secret, file};
  for (const auto& [name, bytes] : sources) everything.insert(everything.end(), {name, bytes});
  // Names are left out of the seed, so that the same work meets the same inputs.
  texts = {marking.secret, sources.at(file)};
  for (const auto& [name, bytes] : sources) {
    if (name != file) texts.push_back(bytes);
  }
  Job job{.folder = store / sha256_of_parts(everything).substr(0, 32), .file = file};
  // 48 bits, which a spreadsheet and JavaScript both keep exactly.
  job.seed = hash64(sha256_of_parts(texts)) >> 16;
  if (job.verdict()) return job;
  fs::remove(job.json());
  fs::remove(job.error());
  for (const auto& [name, bytes] : sources) write_file(job.folder / "source" / name, bytes);
  return job;
}

void run_job(const Job& job, const Marking& marking, const std::string& gpu) {
  try {
    const ScratchDirectory drafts;
    const sandbox::Outcome outcome = sandbox::run(check_command(job, marking, drafts.path(), gpu));
    if (outcome.shell_status() > 1) throw Error(reason(outcome));
    const std::string json = read_file(drafts / "json");
    parse_verdict(json);
    write_file(job.text(), outcome.output);
    write_file(job.html(), read_file(drafts / "html"));
    // Last, as it is what marks the job as done.
    write_file(job.json(), json);
  } catch (const std::exception& error) {
    write_file(job.error(), error.what());
  }
}

}  // namespace warplab::classroom

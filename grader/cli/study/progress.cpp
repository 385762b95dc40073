#include "grader/cli/study/progress.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/descriptor.hpp"
#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"

namespace warplab::cli::study {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LastCheck::Entry, id, status, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LastCheck, file, source_hash, lab_hash, score, checks, figures)

namespace {

constexpr int kFormat = 1;

struct Stored {
  enum class State : uint8_t { usable, damaged, too_new } state = State::usable;
  Standing standing;
};

Stored read_stored(const fs::path& file) {
  const std::optional<std::string> text = read_file_if_present(file);
  if (!text) return {};
  try {
    const nlohmann::json json = nlohmann::json::parse(*text);
    if (json.at("format").get<int>() > kFormat) return {.state = Stored::State::too_new};
    Stored stored;
    if (json.contains("best")) stored.standing.best = json.at("best").get<int>();
    if (json.contains("last")) stored.standing.last = json.at("last").get<LastCheck>();
    json.at("hints_shown").get_to(stored.standing.hints_shown);
    if (json.contains("hint_topics")) json.at("hint_topics").get_to(stored.standing.hint_topics);
    return stored;
  } catch (const nlohmann::json::exception&) {
    return {.state = Stored::State::damaged};
  }
}

std::string text_of(const Standing& standing) {
  nlohmann::json json = {{"format", kFormat}, {"hints_shown", standing.hints_shown}};
  if (!standing.hint_topics.empty()) json["hint_topics"] = standing.hint_topics;
  if (standing.best) json["best"] = *standing.best;
  if (standing.last) json["last"] = *standing.last;
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace

const LastCheck::Entry* LastCheck::first_failure() const {
  const auto found = std::find_if(checks.begin(), checks.end(), [](const Entry& c) { return c.status == "fail"; });
  return found == checks.end() ? nullptr : &*found;
}

Standing ProgressStore::load(const std::string& lab) const {
  try {
    return read_stored(file_of(lab)).standing;
  } catch (const Error&) {
    return {};  // Unreadable; the next update says so.
  }
}

void ProgressStore::create() const {
  std::error_code ignored;
  if (!fs::exists(folder_ / ".gitignore", ignored)) write_file(folder_ / ".gitignore", "*\n");
}

void ProgressStore::update(const std::string& lab, const std::function<void(Standing&)>& change) const {
  create();
  const Descriptor lock(::open((folder_ / "lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666));
  // Some network file systems have no locks. The write is still atomic there, so at worst one update is lost.
  if (lock) ::flock(lock.get(), LOCK_EX);

  const fs::path file = file_of(lab);
  Stored stored = read_stored(file);
  if (stored.state == Stored::State::too_new) {
    throw Error(warplab::format("{} is from a later warplab. Upgrade, or delete that file.", file.string()));
  }
  if (stored.state == Stored::State::damaged) write_file(file.string() + ".damaged", read_file(file));
  change(stored.standing);
  write_file(file, text_of(stored.standing));
}

}  // namespace warplab::cli::study

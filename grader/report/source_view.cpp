#include "grader/report/source_view.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/report/figures.hpp"
#include "grader/report/page.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

// These keep the page of a large program to a few megabytes.
constexpr size_t kWholeFile = 400;  // Lines. Of a longer file, only those near something to tell are shown.
constexpr int kContextLines = 12;
constexpr size_t kMostFigures = 300;                             // Each is some 10 kB.
constexpr size_t kMostPieces = 8, kLongestPiece = 200;           // For one line.
constexpr size_t kMostListed = 30'000, kLongestStatement = 200;  // Instructions on the page; bytes of one.

struct Annotation {
  std::vector<device::Site> sites;
  std::set<std::string> flags;
  device::Counters counters;
  double time_us = 0;
  const std::vector<listing::Piece>* pieces = nullptr;
};

Fields access_cells(const device::Site& site) {
  return {{"wasteful", diagnosis::wasteful(site)},
          {"space", name_of(site.space)},
          {"access", access_name(site)},
          {"cost", grouped(diagnosis::cost(site))},
          {"unit", site.space == device::Space::shared ? "wavefronts" : "sectors"},
          {"per_request", per(diagnosis::cost(site), site.requests)},
          {"ideal", per(site.ideal, site.requests)}};
}

/// The counts that the row has no room for.
std::string further_counts(const Annotation& notes) {
  using enum device::Counter;
  const device::Counters& c = notes.counters;
  std::vector<std::string> parts;
  parts.reserve(notes.sites.size());
  for (const device::Site& site : notes.sites) {
    parts.push_back(counted(site.requests, warplab::format("{} {} request", name_of(site.space), name_of(site.kind))));
  }
  if (c[warp_instructions] > 0) {
    parts.push_back(warplab::format("{} with {} of 32 lanes active", counted(c[warp_instructions], "warp instruction"),
                                    per(c[lane_instructions], c[warp_instructions])));
  }
  if (c[fp32_flops] > 0) parts.push_back(counted(c[fp32_flops], "float flop"));
  if (c[fp64_flops] > 0) parts.push_back(counted(c[fp64_flops], "double flop"));
  if (c[tensor_instructions] > 0) parts.push_back(counted(c[tensor_instructions], "tensor instruction"));
  if (c[divergent_branches] > 0) parts.push_back(counted(c[divergent_branches], "split") + " of a warp at a branch");
  if (const uint64_t local = c[local_load_sectors] + c[local_store_sectors]) {
    parts.push_back(counted(local, "sector") + " of local memory");
  }
  return join(parts, "; ");
}

class SourceView {
 public:
  SourceView(const Sources& sources, const LineFacts& facts, const listing::Listing& listing)
      : sources_(sources), listing_(listing) {
    for (const device::Site& site : diagnosis::by_line(facts.counted)) notes_at(site.where).sites.push_back(site);
    for (const diagnosis::LineTotal& line : facts.counted.lines) notes_at(line.where).counters = line.counters;
    for (const diagnosis::LineTotal& line : facts.timed) {
      notes_at(line.where).time_us += line.time_us;
      all_time_us_ += line.time_us;
    }
    for (const auto& [place, pieces] : listing.lines) notes_at({place.first, place.second}).pieces = &pieces;
    for (const Flag& flag : facts.flags) {
      Annotation& notes = notes_at(flag.where);
      if (!flag.text.empty()) notes.flags.insert(flag.text);
    }
    counted_ = !facts.counted.lines.empty() || !facts.counted.accesses.empty();
  }

  Html html() {
    List files;
    for (const Sources::File& file : sources_.files()) {
      if (List rows = rows_of(file); !rows.empty()) {
        files.emplace_back(Fields{{"label", file.label}, {"rows", std::move(rows)}});
      }
    }
    if (files.empty()) return {};
    return render("source", {{"counted", counted_},
                             {"timed", all_time_us_ > 0},
                             {"no_machine_code", listing_.no_machine_code},
                             {"files", std::move(files)}});
  }

 private:
  Annotation& notes_at(const device::SourceLine& where) { return notes_[line_anchor(where, sources_)]; }

  List rows_of(const Sources::File& file) {
    const int length = static_cast<int>(file.lines.size());
    std::vector<bool> shown(length + 1, file.lines.size() <= kWholeFile && &file == sources_.files().data());
    for (int number = 1; number <= length; ++number) {
      if (!notes_.contains(line_anchor({file.name, number}, sources_))) continue;
      std::fill(shown.begin() + std::max(1, number - kContextLines),
                shown.begin() + std::min(length, number + kContextLines) + 1, true);
    }
    List rows;
    if (std::find(shown.begin() + 1, shown.end(), true) == shown.end()) return rows;
    for (int number = 1; number <= length; ++number) {
      if (shown[number]) {
        rows.emplace_back(row(file, number));
      } else if (number == 1 || shown[number - 1]) {
        rows.emplace_back(Fields{{"gap", true}});
      }
    }
    return rows;
  }

  Fields row(const Sources::File& file, int number) {
    const std::string id = line_anchor({file.name, number}, sources_);
    const Annotation& notes = notes_[id];
    List accesses;
    for (const device::Site& site : notes.sites) accesses.emplace_back(access_cells(site));
    const uint64_t instructions = notes.counters[device::Counter::warp_instructions];
    const double share = diagnosis::ratio(notes.time_us, all_time_us_);
    const Html cells = render(
        "source_line", {{"number", number},
                        {"code", file.lines[number - 1]},
                        {"flags", List(notes.flags.begin(), notes.flags.end())},
                        {"has_accesses", !accesses.empty()},
                        {"accesses", accesses},
                        {"instructions", instructions > 0 ? grouped(instructions) : ""},
                        {"time", share >= 0.005 ? Fields{{"share", percent(share)}, {"bar", bar(share)}} : Fields{}},
                        {"has_figures", !accesses.empty() || instructions > 0 || share >= 0.005}});
    return {{"id", id}, {"cells", cells}, {"detail", detail(notes)}};
  }

  Html detail(const Annotation& notes) {
    const std::string counts = further_counts(notes);
    if (counts.empty() && !notes.pieces) return {};
    Html figures;
    for (const device::Site& site : notes.sites) {
      if (figures_left_ > 0) figures += request_figure(site), --figures_left_;
    }
    const size_t count = notes.pieces ? notes.pieces->size() : 0;
    List pieces;
    for (size_t i = 0; i < std::min(count, kMostPieces); ++i) {
      const listing::Piece& piece = (*notes.pieces)[i];
      pieces.emplace_back(Fields{{"function", count > 1 ? shortened(piece.function, 200) : ""},
                                 {"ptx", excerpt(piece.ptx)},
                                 {"machine_code", excerpt(piece.machine_code)}});
    }
    return render("source_detail",
                  {{"counts", counts},
                   {"time", notes.time_us >= 0.005 * all_time_us_ && notes.time_us > 0 ? duration(notes.time_us) : ""},
                   {"figures", figures},
                   {"pieces", pieces},
                   {"more_pieces", count > kMostPieces ? counted(count - kMostPieces, "more function") : ""},
                   {"architecture", listing_.architecture},
                   {"no_machine_code", listing_.no_machine_code}});
  }

  std::string excerpt(const std::vector<std::string>& instructions) {
    const size_t shown = std::min({instructions.size(), kLongestPiece, listed_left_});
    listed_left_ -= shown;
    std::vector<std::string> lines;
    lines.reserve(shown + 1);
    for (size_t i = 0; i < shown; ++i) lines.push_back(shortened(instructions[i], kLongestStatement));
    if (shown < instructions.size()) lines.push_back("… " + counted(instructions.size() - shown, "more instruction"));
    return join(lines, "\n");
  }

  const Sources& sources_;
  const listing::Listing& listing_;
  std::map<std::string, Annotation> notes_;  // By anchor.
  bool counted_ = false;
  double all_time_us_ = 0;
  size_t figures_left_ = kMostFigures, listed_left_ = kMostListed;
};

}  // namespace

std::string line_anchor(const device::SourceLine& where, const Sources& sources) {
  const Sources::File* file =
      where.file.empty() && !sources.files().empty() ? sources.files().data() : sources.find(where.file);
  if (!file || where.line < 1 || static_cast<size_t>(where.line) > file->lines.size()) return "";
  return warplab::format("line-{}-{}", file - sources.files().data(), where.line);
}

Html source_view(const Sources& sources, const LineFacts& facts, const listing::Listing& listing) {
  return SourceView(sources, facts, listing).html();
}

}  // namespace warplab::report

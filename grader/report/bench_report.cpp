#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cards/label.hpp"
#include "grader/grading/measure.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/json_parts.hpp"
#include "grader/report/speed.hpp"
#include "grader/report/text_parts.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {

std::string bench_sentence(const grading::BenchCase& call) {
  const std::string launches =
      warplab::format("{} launch{}", grouped(call.launches.size()), call.launches.size() == 1 ? "" : "es");
  if (!call.estimated) return warplab::format("A call takes {} on the GPU, in {}.", duration(call.time_us), launches);
  const std::string lead =
      warplab::format("A call takes an estimated {} on {}", duration(call.time_us), card_of_estimate(call.card));
  if (call.extrapolated)
    return lead + ". It was stopped part-way, and that time is scaled up from the bytes moved until then.";
  return warplab::format(
      "{}, in {}.{}", lead, launches,
      call.totals.sampled ? " Only a sample of the blocks ran, and any counts below are theirs." : "");
}

std::string bench_details(const grading::BenchCase& call, const Sources& sources, const Terminal& terminal) {
  if (!call.totals.estimate) return "";
  std::string out = estimate_text(*call.totals.estimate, terminal);
  if (!call.diagnoses.empty()) return out + diagnoses_text(call.diagnoses, call.card, sources, terminal);
  if (call.where.line == 0) return out;
  return out + '\n' + quote_text(call.where, sources, terminal) + terminal.wrap("This line takes the most time.", 4);
}

std::string bench_text(const grading::BenchResult& result, const Terminal& terminal) {
  const grading::BenchCase& call = result.call;
  const Sources sources(result.sources, result.file);
  std::string out = terminal.wrap(
      warplab::format("{} {} {}, {}", printable_line(result.file), call.estimated ? "estimated for the" : "on",
                      call.estimated ? cards::label_with_file(call.card) : call.card.name, call.name));
  out += printable(result.compiler_output);
  if (!call.failure.empty())
    return out + terminal.wrap("Not timed. " + printable(kernel_names(call).briefly(call.failure)), 2) +
           quote_text(call.where, sources, terminal);

  const bool arithmetic = call.job_flops > 0;
  std::string headline = arithmetic ? warplab::format("{:.2f} TFLOP/s", call.flops_a_second() / 1e12)
                                    : warplab::format("{:.3f} of cudaMemcpy's speed", call.share_of_copy);
  if (const auto& estimate = call.totals.estimate) {
    if (arithmetic) {
      const double share = call.flops_a_second() / estimate->peak_fp32_flops;
      headline += warplab::format(", or {:.3f} {}", share, grading::speed_unit(call, share));
    }
    headline += warplab::format(" (an estimate), bound by {}", device::name_of(estimate->bound).words);
  }
  out += terminal.wrap(terminal.paint(Tone::strong, headline), 2);
  const std::string job =
      arithmetic ? warplab::format("The job needs {}.", counted(call.job_flops, "flop"))
                 : warplab::format("{} of the bytes that the job needs, against {}.", bandwidth(call.bytes_a_second()),
                                   bandwidth(call.bytes_a_second() / call.share_of_copy));
  out += terminal.wrap(job + " " + bench_sentence(call), 2);
  return call.estimated ? out + '\n' + bench_details(call, sources, terminal) : out;
}

std::string bench_json(const grading::BenchResult& result) {
  const grading::BenchCase& call = result.call;
  Json json = {{"format", kJsonFormat},  {"lab", result.lab},
               {"file", result.file},    {"backend", call.estimated ? "emulator" : "gpu"},
               {"device", call.card.id}, {"gpu", call.estimated ? Json() : Json(call.card.name)}};
  json.update(bench_case_json(call, Sources(result.sources, result.file)));
  return dump(json, 2) + '\n';
}

}  // namespace warplab::report

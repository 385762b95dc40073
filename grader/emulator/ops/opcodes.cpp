#include <algorithm>
#include <unordered_map>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using Translation = void (*)(Builder&);

/// For opcodes that mean different things for integers and for floating-point numbers.
template <Translation kInteger>
void arithmetic(Builder& b) {
  const std::vector<ptx::Type> types = b.instruction().types();
  if (types.empty()) return pair_arithmetic(b);
  if (types[0] == ptx::Type::f32 || types[0] == ptx::Type::f64) return float_arithmetic(b);
  if (is_float(types[0])) return half_arithmetic(b);
  kInteger(b);
}

void no_integer_form(Builder& /*b*/) { throw Unsupported{}; }
constexpr Translation kFloating = arithmetic<no_integer_form>;

void any_store(Builder& b) { b.instruction().has("bulk") ? clear_in_bulk(b) : store(b); }
void count_moved(Builder& b) { b.instruction().has("m8n8") ? count_moved_matrices(b) : count_moved_access(b); }

const std::unordered_map<std::string_view, Translation> kOpcodes{
    {"abs", arithmetic<integer_sign>},
    {"activemask", active_mask},
    {"add", arithmetic<integer_add>},
    {"addc", integer_add},
    {"alloca", change_stack},
    {"and", bitwise},
    {"applypriority", hint},
    {"atom", atomic},
    {"bar", barrier},
    {"barrier", barrier},
    {"bfe", bit_field},
    {"bfi", bit_field},
    {"bfind", count_bits},
    {"bmsk", bit_field},
    {"bra", branch},
    {"brev", count_bits},
    {"brkpt", leave},
    {"brx", branch},
    {"call", call},
    {"clz", count_bits},
    {"cnot", bitwise},
    {"copysign", kFloating},
    {"cos", kFloating},
    {"cp", copy_asynchronously},
    {"createpolicy", create_policy},
    {"cvt", convert},
    {"cvta", convert_address},
    {"discard", discard},
    {"div", arithmetic<integer_divide>},
    {"dp2a", dot_product},
    {"dp4a", dot_product},
    {"elect", elect},
    {"ex2", kFloating},
    {"exit", leave},
    {"fence", fence},
    {"fma", kFloating},
    {"fns", bit_field},
    {"griddepcontrol", hint},
    {"isspacep", test_address},
    {"ld", load},
    {"ldmatrix", load_matrix},
    {"ldu", load},
    {"lg2", kFloating},
    {"lop3", lookup_table},
    {"mad", arithmetic<integer_multiply>},
    {"mad24", integer_multiply},
    {"madc", integer_multiply},
    {"match", match},
    {"max", arithmetic<integer_extreme>},
    {"mbarrier", memory_barrier},
    {"membar", fence},
    {"min", arithmetic<integer_extreme>},
    {"mma", matrix_product},
    {"mov", move},
    {"movmatrix", move_matrix},
    {"mul", arithmetic<integer_multiply>},
    {"mul24", integer_multiply},
    {"nanosleep", hint},
    {"neg", arithmetic<integer_sign>},
    {"not", bitwise},
    {"or", bitwise},
    {"pmevent", hint},
    {"popc", count_bits},
    {"prefetch", hint},
    {"prefetchu", hint},
    {"prmt", permute_bytes},
    {"rcp", kFloating},
    {"red", atomic},
    {"redux", reduce_warp},
    {"rem", integer_divide},
    {"ret", leave},
    {"rsqrt", kFloating},
    {"sad", sum_of_differences},
    {"selp", select},
    {"set", compare},
    {"setp", compare},
    {"shf", funnel_shift},
    {"shfl", shuffle},
    {"shl", shift},
    {"shr", shift},
    {"sin", kFloating},
    {"slct", select},
    {"sqrt", kFloating},
    {"st", any_store},
    {"stackrestore", change_stack},
    {"stacksave", change_stack},
    {"stmatrix", store_matrix},
    {"sub", arithmetic<integer_add>},
    {"subc", integer_add},
    {"suld", access_surface},
    {"sust", access_surface},
    {"szext", bit_field},
    {"tanh", kFloating},
    {"testp", classify},
    {"tex", fetch_texels},
    {"tld4", fetch_texels},
    {"trap", leave},
    {"vabsdiff4", byte_distances},
    {"vote", vote},
    {"xor", bitwise},
    {ptx::kAgreeOpcode, agree_on_fragment},
    {ptx::kCountOpcode, count_moved},
    {ptx::kGatherOpcode, gather_warp},
    {ptx::kRejoinOpcode, rejoin},
    {ptx::kYieldOpcode, yield},
};

std::string_view feature_of(const ptx::Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  const auto among = [&](std::initializer_list<std::string_view> opcodes) {
    return std::find(opcodes.begin(), opcodes.end(), opcode) != opcodes.end();
  };
  if (among({"wmma", "mma", "ldmatrix", "stmatrix", "movmatrix"})) return " (a rare form for the tensor cores)";
  if (among({"wgmma", "tcgen05"})) return " (tensor cores shared by several warps)";
  if (instruction.has("cube") || instruction.has("acube")) return " (cubemaps)";
  if (among({"tex", "tld4", "txq", "suld", "sust", "sured", "suq"})) return " (a rare form for textures or surfaces)";
  if (instruction.has("tensor") || among({"tensormap"})) return " (tensor maps)";
  return among({"mapa", "getctarank"}) || instruction.has("cluster") ? " (thread block clusters)" : "";
}

}  // namespace

void translate(Builder& b) {
  const auto found = kOpcodes.find(b.instruction().opcode);
  Builder::require(found != kOpcodes.end());
  found->second(b);
}

std::string name_for_refusal(const Builder& b) {
  const ptx::Instruction& instruction = b.instruction();
  for (const ptx::Operand& operand : instruction.operands) {
    if (operand.kind == ptx::Operand::Kind::special) {
      return warplab::format("The instruction `{}` with `{}`", instruction.spelling(), operand.name);
    }
    if (operand.kind == ptx::Operand::Kind::function) {
      const std::string& name = b.program().module->functions[operand.index].name;
      const bool launches = name.find("cuda") != std::string::npos;
      return warplab::format("The device function `{}`{}", demangle(name), launches ? " (dynamic parallelism)" : "");
    }
  }
  return warplab::format("The instruction `{}`{}", instruction.spelling(), feature_of(instruction));
}

}  // namespace warplab::emulator::ops

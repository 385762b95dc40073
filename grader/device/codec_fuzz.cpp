// Decodes any bytes as each message. Whatever is accepted must encode to the same bytes again.
#include <cstdlib>

#include "grader/device/channel.hpp"
#include "grader/device/codec.hpp"
#include "grader/device/device.hpp"
#include "grader/device/stopwatch.hpp"

namespace warplab::device {
namespace {

template <class Message>
void round_trip(std::string_view bytes) {
  try {
    if (codec::encode(codec::decode<Message>(bytes)) != bytes) std::abort();
  } catch (const Error&) {
    return;
  }
}

constexpr std::array kMessages = {
    round_trip<Setup>,  round_trip<Hello>,        round_trip<Image>,    round_trip<std::optional<Module>>,
    round_trip<Launch>, round_trip<LaunchReport>, round_trip<Transfer>, round_trip<Allocation>,
    round_trip<Timing>};

}  // namespace
}  // namespace warplab::device

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using warplab::device::kMessages;
  if (size != 0) kMessages[data[0] % kMessages.size()]({reinterpret_cast<const char*>(data) + 1, size - 1});
  return 0;
}

// Whatever a program sends, the server must not crash, must ask the device only about memory that exists, and must
// tell a graded program nothing about what that memory holds.
#include <sys/mman.h>

#include "common/descriptor.hpp"
#include "grader/runtime/scripted.hpp"

namespace warplab::runtime {
namespace {

void run_unconfined(const std::string& script) {
  static const Descriptor arena(memfd_create("arena", MFD_CLOEXEC));
  if (ftruncate(arena.get(), 0) != 0 || ftruncate(arena.get(), wire::kArenaBytes) != 0) std::abort();
  StrictDevice device('a');
  Server server({device, cards::find_card("h100"), Ledger({}), false, false, arena.get()}, {}, {});
  ScriptedPeer peer;
  peer.script = script;
  server.serve(peer);
  server.ledger().take();
}

}  // namespace
}  // namespace warplab::runtime

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using warplab::runtime::heard_when_graded;
  const std::string script(data, data + size);
  if (heard_when_graded(script, 'a') != heard_when_graded(script, 'b')) std::abort();
  warplab::runtime::run_unconfined(script);
  return 0;
}

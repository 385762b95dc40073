#pragma once

#include <optional>
#include <string_view>

#include "common/files.hpp"

/// Where warplab's parts are, found from the running program, so that a build or an installation can be moved.
///
///                 installed                build tree
///     program     PREFIX/bin               BUILD/grader/cli
///     helpers     PREFIX/libexec/warplab   BUILD/grader/MODULE
///     data        PREFIX/share/warplab     the checkout
namespace warplab::layout {

std::string_view version();

/// What the user types to run us, for commands that we suggest: "./warplab" through a checkout's script, which passes
/// it in WARPLAB_COMMAND, and otherwise "warplab".
std::string command_name();

/// The running executable.
fs::path program();

/// A worker or library that was built with us: "warplab-emulator", "libstandin.a". Throws if it is missing.
fs::path helper(std::string_view name);
std::optional<fs::path> find_helper(std::string_view name);

/// The folder that holds labs/, solutions/, handouts/ and the sources that are compiled at run time, each at the same
/// relative path as in the checkout.
fs::path data();

/// The CUDA toolkit that came with warplab: NVIDIA's wheels beside ours, or in the checkout's .warplab/.
std::optional<fs::path> bundled_toolkit();

/// Whether data() is a checkout rather than an installation.
bool in_checkout();

}  // namespace warplab::layout

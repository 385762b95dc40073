#pragma once

#include "grader/cli/command.hpp"

/// The options that several commands share.
namespace warplab::cli {

Option lab_argument(bool required = true);  ///< LAB
Option file_argument();                     ///< FILE, by default the lab's own
Option labs_option();                       ///< --labs DIR
Option backend_option();                    ///< --backend auto|emulator|gpu
Option device_option();                     ///< --device CARD
Option json_option();                       ///< --json FILE
Option html_option();                       ///< --html FILE
Option format_option();                     ///< --format text|gcc
Option seed_option();                       ///< --seed N

}  // namespace warplab::cli

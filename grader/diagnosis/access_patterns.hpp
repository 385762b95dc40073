#pragma once

#include "grader/diagnosis/diagnosis.hpp"
#include "grader/diagnosis/traffic.hpp"

namespace warplab::diagnosis {

/// Why a line's requests take more sectors, lines or wavefronts than their bytes need.
Diagnosis name_shape(const Access& access);

/// Why a line's requests carry fewer bytes than 32 lanes could: idle lanes, or lanes that share an address.
Diagnosis name_thinness(const Access& access);

/// That each lane moves only a few bytes.
Diagnosis name_width(const Access& access);

Diagnosis diagnosis_at(const Access& access, Pattern pattern, std::string message);

}  // namespace warplab::diagnosis

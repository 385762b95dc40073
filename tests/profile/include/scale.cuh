#pragma once

constexpr int kScale = SCALE;

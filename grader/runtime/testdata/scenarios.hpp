#pragma once

enum class Scenario {
  honest,
  empty_grid,
  checked_large_block,
  host_dereference,
  null_pointer,
  stack_overflow,
  short_host_buffer,
  divide_by_zero,
  exit,
  exception,
  spin,
  sleep,
  hoard_host_memory,
  hoard_device_memory,
  flood_from_host,
  flood_from_kernel,
  endless_kernel,
  endless_launches,
  endless_memsets,
  forged_message,
  closed_channel,
  device_assert,
  download,
  managed,
  pinned_upload,
  free_input,
  texture,
  count_multiprocessors,
};

void play(Scenario scenario, int* data, float amount);

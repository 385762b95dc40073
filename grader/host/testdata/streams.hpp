#pragma once

/// What stands between two pieces of work on different streams.
enum class Between {
  nothing,
  event,
  event_by_way_of_a_third_stream,
  event_recorded_too_early,
  event_recorded_again_elsewhere,
  event_after_very_many,
  wait_in_the_wrong_stream,
  stream_synchronize,
  wrong_stream_synchronize,
  stream_query,
  event_synchronize,
  device_synchronize,
  host_function,
  default_stream_launch,
  default_stream_event,
  default_stream_synchronize,
  plain_copy,
  free,
  stream_ordered_free,
};

enum class Work { read, write_one, write_two, write_neighbours, add, add_by_swapping, clear, clear_rows, upload_ones };

enum class Stream { legacy, per_thread, blocking, non_blocking };

void run_pair(int* data, Work first, Stream first_in, Between between, Work second, Stream second_in);

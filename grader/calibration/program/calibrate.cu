// Prints the [timing] table of the first GPU's card file. device/card_speeds.def says what each figure is.
#include "dram.cuh"
#include "l2.cuh"
#include "launches.cuh"
#include "multiprocessor.cuh"

int main() {
  const double gigahertz = clock_gigahertz();
  report("clock_gigahertz", gigahertz);
  measure_launches(gigahertz);
  measure_multiprocessor();
  measure_l2(gigahertz);
  measure_dram(gigahertz);
}

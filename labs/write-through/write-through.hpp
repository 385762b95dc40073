#pragma once

/// In each of `count` records of 32 words, copies words 16 to 31 over words 0 to 15.
/// `records` is in device memory and 256-byte aligned. count >= 1.
void copy_halves(int* records, int count);

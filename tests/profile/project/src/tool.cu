// The project's second program.
#include <cstdio>

int main() { std::puts("the tool"); }

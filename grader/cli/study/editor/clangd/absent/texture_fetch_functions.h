// Clang's wrapper includes this header, which left the toolkit with CUDA 12.

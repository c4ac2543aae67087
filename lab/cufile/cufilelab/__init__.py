"""The cuFile lab: NVIDIA's real libcufile and tools, on a mock CUDA driver and a mock nvidia-fs."""

// Stands in for the SDK's header. Lanescope includes <lanescope/gpu.h> by itself.

// Heat that spreads, read through a texture reference as older books do, and through an object.
// KERNELS: paint spread
texture<float, 2> heat;

__global__ void spread(float* next, int width) {
  const int x = threadIdx.x + blockIdx.x * blockDim.x, y = blockIdx.y;
  const float around = tex2D(heat, x - 1, y) + tex2D(heat, x + 1, y) + tex2D(heat, x, y - 1);
  next[x + y * width] = tex2D(heat, x, y) * 0.25f + around / 4;
}

__global__ void paint(cudaSurfaceObject_t screen, cudaTextureObject_t palette, const float* from) {
  const float4 colour = tex1D<float4>(palette, from[threadIdx.x]);
  surf2Dwrite(make_uchar4(colour.x * 255, colour.y * 255, colour.z * 255, 255), screen,
              threadIdx.x * sizeof(uchar4), blockIdx.x);
}

cudaTextureObject_t paletteOf(const float4* colours, int n) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  cudaMallocArray(&resource.res.array.array, &format, n);
  cudaTextureDesc sampling = {};
  sampling.addressMode[0] = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t palette = 0;
  cudaCreateTextureObject(&palette, &resource, &sampling, NULL);
  return palette;
}

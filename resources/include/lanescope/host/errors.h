// Errors, and the version.

// clang-format off
typedef enum __MAKER(cudaError, hipError_t) {
  __API(Success) = 0,
  __API(ErrorInvalidValue) = 1,
  __API(ErrorMemoryAllocation) = 2,
  __API(ErrorInitializationError) = 3,
  __API(ErrorProfilerDisabled) = 5,
  __API(ErrorInvalidConfiguration) = 9,
  __API(ErrorInvalidPitchValue) = 12,
  __API(ErrorInvalidSymbol) = 13,
  __API(ErrorInvalidHostPointer) = 16,
  __API(ErrorInvalidDevicePointer) = 17,
  __API(ErrorInvalidTexture) = 18,
  __API(ErrorInvalidChannelDescriptor) = 20,
  __API(ErrorInvalidMemcpyDirection) = 21,
  __API(ErrorInsufficientDriver) = 35,
  __API(ErrorDevicesUnavailable) = 46,
  __API(ErrorMissingConfiguration) = 52,
  __API(ErrorPriorLaunchFailure) = 53,
  __API(ErrorInvalidDeviceFunction) = 98,
  __API(ErrorNoDevice) = 100,
  __API(ErrorInvalidDevice) = 101,
  __API(ErrorInvalidKernelImage) = 200,
  __API(ErrorNoKernelImageForDevice) = 209,
  __API(ErrorUnsupportedLimit) = 215,
  __API(ErrorPeerAccessUnsupported) = 217,
  __API(ErrorInvalidSource) = 300,
  __API(ErrorFileNotFound) = 301,
  __API(ErrorOperatingSystem) = 304,
  __API(ErrorInvalidResourceHandle) = 400,
  __API(ErrorIllegalState) = 401,
  __API(ErrorSymbolNotFound) = 500,
  __API(ErrorNotReady) = 600,
  __API(ErrorIllegalAddress) = 700,
  __API(ErrorLaunchOutOfResources) = 701,
  __API(ErrorPeerAccessAlreadyEnabled) = 704,
  __API(ErrorPeerAccessNotEnabled) = 705,
  __API(ErrorSetOnActiveProcess) = 708,
  __API(ErrorAssert) = 710,
  __API(ErrorHostMemoryAlreadyRegistered) = 712,
  __API(ErrorHostMemoryNotRegistered) = 713,
  __API(ErrorIllegalInstruction) = 715,
  __API(ErrorMisalignedAddress) = 716,
  __API(ErrorLaunchFailure) = 719,
  __API(ErrorCooperativeLaunchTooLarge) = 720,
  __API(ErrorNotPermitted) = 800,
  __API(ErrorNotSupported) = 801,
  __API(ErrorStreamCaptureUnsupported) = 900,
  __API(ErrorStreamCaptureInvalidated) = 901,
  __API(ErrorInvalidClusterSize) = 912,
  __API(ErrorUnknown) = 999,
  __MAKER(cudaErrorCudartUnloading, hipErrorDeinitialized) = 4,
  __MAKER(cudaErrorLaunchTimeout, hipErrorLaunchTimeOut) = 702,
#if __MAKER(0, 1)
  hipErrorOutOfMemory = 2,
  hipErrorNotInitialized = 3,
  hipErrorInvalidContext = 201,
  hipErrorNoBinaryForGpu = 209,
  hipErrorInvalidHandle = 400,
  hipErrorNotFound = 500,
#endif
} __API(Error_t);

extern "C" {
__API(Error_t) __API(GetLastError)();
__API(Error_t) __API(PeekAtLastError)();
const char* __API(GetErrorName)(__API(Error_t));
const char* __API(GetErrorString)(__API(Error_t));
__API(Error_t) __API(DriverGetVersion)(int*);
__API(Error_t) __API(RuntimeGetVersion)(int*);
__API(Error_t) __API(ProfilerStart)();
__API(Error_t) __API(ProfilerStop)();
}
// clang-format on

// The last error of each thread, and the names and texts that programs print for errors.
#include "core/runtime/Reporter.h"
#include "core/runtime/faces/Face.h"

namespace lanescope::runtime {
namespace {

thread_local Error lastError = Error::None;

struct Spelling {
  int error = 0;
  const char* cudaName = nullptr;
  const char* hipName = nullptr;
  const char* text = nullptr;
};

#define NAMED(name, text) {cuda##name, "cuda" #name, "hip" #name, text}
// clang-format off
constexpr std::array<Spelling, 27> spellings{{
    NAMED(Success, "no error"),
    NAMED(ErrorInvalidValue, "invalid argument"),
    {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "hipErrorOutOfMemory", "out of memory"},
    NAMED(ErrorInvalidConfiguration, "invalid configuration argument"),
    NAMED(ErrorInvalidPitchValue, "invalid pitch argument"),
    NAMED(ErrorInvalidSymbol, "invalid device symbol"),
    NAMED(ErrorInvalidDevicePointer, "invalid device pointer"),
    NAMED(ErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    NAMED(ErrorInvalidDeviceFunction, "invalid device function"),
    NAMED(ErrorInvalidDevice, "invalid device ordinal"),
    {cudaErrorInvalidResourceHandle, "cudaErrorInvalidResourceHandle", "hipErrorInvalidHandle", "invalid resource handle"},
    NAMED(ErrorIllegalState, "the operation cannot be performed in the present state"),
    NAMED(ErrorNotReady, "device not ready"),
    NAMED(ErrorIllegalAddress, "an illegal memory access was encountered"),
    NAMED(ErrorLaunchOutOfResources, "too many resources requested for launch"),
    {cudaErrorLaunchTimeout, "cudaErrorLaunchTimeout", "hipErrorLaunchTimeOut", "the launch timed out and was terminated"},
    NAMED(ErrorPeerAccessNotEnabled, "peer access has not been enabled"),
    NAMED(ErrorAssert, "device-side assert triggered"),
    NAMED(ErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped"),
    NAMED(ErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"),
    NAMED(ErrorMisalignedAddress, "misaligned address"),
    NAMED(ErrorLaunchFailure, "unspecified launch failure"),
    NAMED(ErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    NAMED(ErrorNotSupported, "operation not supported"),
    NAMED(ErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"),
    NAMED(ErrorInvalidClusterSize, "a kernel launch error has occurred due to cluster misconfiguration"),
    NAMED(ErrorUnknown, "unknown error")}};
// clang-format on

const char* spell(int error, const char* Spelling::* how) {
  const auto* const found = std::ranges::find(spellings, error, &Spelling::error);
  return found == spellings.end() ? "unrecognized error code" : found->*how;
}

} // namespace

Error answer(const std::function<void(Device&)>& body) try {
  Device& device = Device::get();
  const std::scoped_lock lock(device.mutex);
  require(device.fault() == Error::None, device.fault());
  device.streams.advance();
  body(device);
  return Error::None;
} catch (const Refusal& refusal) {
  if (!refusal.reason.empty())
    note(refusal.reason);
  return refusal.error == Error::NotReady ? refusal.error : lastError = refusal.error;
}

const char* cudaNameOf(Error error) {
  return spell(static_cast<int>(error), &Spelling::cudaName);
}

API(PeekAtLastError) {
  accept();
  return lastError;
}

API(GetLastError) {
  accept();
  return std::exchange(lastError, Error::None);
}

API(DeviceReset) {
  Device& device = Device::get();
  const std::scoped_lock lock(device.mutex);
  device.reset();
  return lastError = Error::None;
}

EXPORT(const char*, cudaGetErrorName, int error) {
  return spell(error, &Spelling::cudaName);
}

EXPORT(const char*, hipGetErrorName, int error) {
  return spell(error, &Spelling::hipName);
}

EXPORT(const char*, cudaGetErrorString, int error) {
  return spell(error, &Spelling::text);
}
ALSO(hipGetErrorString, cudaGetErrorString);

} // namespace lanescope::runtime

// lanescope-launcher: runs the one kernel that its job asks for, as a host program would; or
// replays its captures.
#include "core/runtime/Captures.h"
#include "core/runtime/Device.h"
#include "core/runtime/Reporter.h"

#include <algorithm>
#include <cstring>

namespace {

using namespace lanescope;
using namespace lanescope::runtime;
using Kind = launch::Argument::Kind;
using simulator::Parameter;

[[noreturn]] void misused(const std::string& text) {
  giveUp({.text = text, .wrongUsage = true}, EXIT_FAILURE);
}

/// "ns::scale<float>(float*)" may be called all that, "ns::scale<float>", "ns::scale" or "scale".
bool isCalled(const std::string& kernel, std::string name) {
  std::string plain = engine::demangled(kernel);
  if (plain.starts_with("void "))
    plain.erase(0, plain.find(' ') + 1);
  std::erase(plain, ' ');
  std::erase(name, ' ');
  const std::string stem =
      plain.substr(0, plain.find_first_of("<(", plain.starts_with('(') ? 1 : 0));
  return plain == name || plain.starts_with(name + '(') || stem == name ||
         stem.ends_with("::" + name);
}

const simulator::Program& kernelNamed(engine::DeviceModule& module, const std::string& name) {
  if (const simulator::Program* exact = kernelIn(module, name))
    return *exact;
  const std::vector<std::string> all = module.kernels();
  std::vector<std::string> fitting = all;
  std::erase_if(fitting, [&](const auto& each) { return !name.empty() && !isCalled(each, name); });
  if (fitting.size() == 1)
    return *kernelIn(module, fitting[0]);
  std::string choices;
  for (const std::string& each : fitting.empty() ? all : fitting)
    choices += "\n  " + engine::demangled(each);
  misused(all.empty()       ? "the module has no kernel"
          : fitting.empty() ? "there is no kernel '" + name + "'. There are:" + choices
                            : "say which kernel with --kernel:" + choices);
}

std::string wishOf(const Parameter& parameter) {
  switch (parameter.kind) {
  case Parameter::Kind::Number:
    return parameter.type.isInteger() ? "a whole number that fits" : "a number";
  case Parameter::Kind::Pointer:
    return "a buffer, such as f32[1024]=0";
  case Parameter::Kind::SharedPointer:
    return "shared[BYTES]";
  case Parameter::Kind::Aggregate:
    break;
  }
  return "its " + std::to_string(parameter.size) + " bytes as a buffer, such as " +
         (parameter.size % 4 == 0 ? "i32[" + std::to_string(parameter.size / 4)
                                  : "u8[" + std::to_string(parameter.size)) +
         "]=0";
}

/// The bytes that the kernel gets. Shared memory is taken from the shape's.
std::vector<std::byte> valueFor(const simulator::Program& kernel, std::size_t place,
                                const launch::Argument& argument, launch::Shape& shape) {
  constexpr std::uint64_t sharedAlignment = 128;
  const Parameter& parameter = kernel.parameters[place];
  std::vector<std::byte> bytes(std::max<std::size_t>(parameter.size, sizeof(std::uint64_t)));
  std::optional<std::uint64_t> bits;
  if (parameter.kind == Parameter::Kind::Aggregate) {
    if (argument.kind == Kind::Buffer && argument.bytes() == parameter.size) {
      argument.fillIn(bytes, place);
      return bytes;
    }
  } else if (parameter.kind == Parameter::Kind::SharedPointer) {
    if (argument.kind == Kind::Shared) {
      shape.sharedBytes += -shape.sharedBytes % sharedAlignment;
      bits = kernel.dynamicShared + shape.sharedBytes;
      shape.sharedBytes += argument.bytes();
    }
  } else if (argument.kind == Kind::Number) {
    if (parameter.kind == Parameter::Kind::Number || argument.text == "0")
      bits = launch::readNumber(argument.text, parameter.type);
  } else if (argument.kind == Kind::Buffer && parameter.kind == Parameter::Kind::Pointer) {
    Device& device = Device::get();
    const Region& region = *device.regionOf(device.allocate(Region::Kind::Device, argument.bytes(),
                                                            "argument " + std::to_string(place)));
    argument.fillIn({region.bytes.get(), region.size}, place);
    if (argument.fill != launch::Argument::Fill::Unwritten)
      device.memory.noteCopy(region.start, 0, region.size);
    bits = region.start;
  }
  if (!bits)
    misused("argument " + std::to_string(place) + " is for `" + parameter.text + "`, which takes " +
            wishOf(parameter) + ", not '" + argument.text + "'");
  std::memcpy(bytes.data(), &*bits, sizeof *bits);
  return bytes;
}

void tellForms() {
  engine::DeviceModule& module = Device::get().module();
  if (module.kernels().empty())
    misused("the module has no kernel");
  if (const auto& asked = job().replay) {
    const launch::Capture& capture = asked->captures.at(0);
    const simulator::Program& kernel = kernelNamed(module, capture.kernel);
    return tell({.form = formOf(capture, kernel, module.form(capture.kernel))});
  }
  for (const std::string& kernel : module.kernels())
    if (kernelIn(module, kernel)) {
      launch::Form form = module.form(kernel);
      form.hasClusters = Limits(module.gpu(kernel)).hasClusters;
      tell({.form = std::move(form)});
    }
}

int run(const launch::Request& request) {
  Device& device = Device::get();
  const std::scoped_lock lock(device.mutex);
  const simulator::Program& kernel = kernelNamed(device.module(), request.kernel);
  if (request.arguments.size() != kernel.parameters.size()) {
    std::string text = engine::demangled(kernel.kernel) + " takes " +
                       std::to_string(kernel.parameters.size()) + " --arg, and was given " +
                       std::to_string(request.arguments.size());
    for (const Parameter& parameter : kernel.parameters)
      text += "\n  " + parameter.text + ": " + wishOf(parameter);
    misused(text);
  }
  launch::Shape shape = request.shape;
  std::vector<std::vector<std::byte>> values;
  std::vector<void*> pointers;
  pointers.reserve(request.arguments.size());
  for (const launch::Argument& argument : request.arguments)
    pointers.push_back(
        values.emplace_back(valueFor(kernel, values.size(), argument, shape)).data());

  // A host could ask for each of these.
  const Limits limits(device.module().gpu(kernel.kernel));
  device.settings[&kernel] = {
      limits.mostSharedInBlock -
          std::min<std::uint64_t>(limits.mostSharedInBlock, kernel.sharedBytes),
      true};
  const bool fitsAtOnce =
      launch::volumeOf(shape.grid) <=
      std::uint64_t{Limits::multiprocessors} *
          limits.residentBlocks(kernel, launch::volumeOf(shape.block), shape.sharedBytes);
  device.streams.add(device.streams.standard(),
                     device.launch(kernel, limits, shape, pointers.data(), fitsAtOnce));
  int status = EXIT_SUCCESS;
  try {
    device.waitForAll();
  } catch (const Refusal&) {
    status = EXIT_FAILURE;
  }
  for (const std::uint32_t place : request.dumps) {
    const launch::Argument& argument = request.arguments.at(place);
    const std::byte* bytes = values[place].data();
    if (simulator::Address address = 0; kernel.parameters[place].kind == Parameter::Kind::Pointer) {
      std::memcpy(&address, bytes, sizeof address);
      bytes = device.memory.bytesAt(address, argument.bytes());
    }
    tell({.dump = {{place,
                    {argument.values.element,
                     {reinterpret_cast<const char*>(bytes), argument.bytes()}}}}});
  }
  return status;
}

} // namespace

int main() try {
  if (job().wantsForms)
    return tellForms(), EXIT_SUCCESS;
  if (const auto& asked = job().replay)
    return replay(job(), *asked), EXIT_SUCCESS;
  if (const auto& request = job().request)
    return run(*request);
  std::fputs("This program is started by lanescope. Try: lanescope run --help\n", stderr);
  return 2;
} catch (const Refusal& refusal) {
  if (refusal.breaksPromise && refusal.reason.empty())
    return EXIT_FAILURE; // Its finding says why.
  giveUp({refusal.reason}, EXIT_FAILURE);
} catch (const std::exception& error) {
  giveUp({error.what()}, EXIT_FAILURE);
}

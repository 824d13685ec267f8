#include "core/engine/llvm/Expressions.h"

#include "core/engine/llvm/Fatal.h"
#include "core/target/Clues.h"
#include "core/target/Target.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

std::string nameOf(std::size_t expression) {
  return "lanescope." + std::to_string(expression);
}

/// The assembler is given nothing but assignments, each of one line.
std::string assignments(StringRef assembly, const std::vector<std::string>& expressions) {
  std::string source;
  const auto add = [&](StringRef line) { source.append(line.split('\r').first).push_back('\n'); };
  for (const StringRef line : split(assembly, '\n'))
    if (line.ltrim().starts_with(".set "))
      add(line);
  for (const auto& [index, expression] : enumerate(expressions))
    add(".set " + nameOf(index) + ", " + expression);
  return source;
}

void assemble(const std::string& source, const Triple& triple, StringRef cpu,
              MutableArrayRef<std::optional<std::int64_t>> values) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllAsmParsers();
  std::string unknown;
  const Target* backEnd = TargetRegistry::lookupTarget(triple, unknown);
  if (!backEnd || !std::unique_ptr<MCSubtargetInfo>(backEnd->createMCSubtargetInfo(triple, "", ""))
                       ->isCPUStringValid(cpu))
    return;

  SourceMgr text;
  text.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(source), {});
  text.setDiagHandler([](const SMDiagnostic&, void*) {});
  const MCTargetOptions options;
  const std::unique_ptr<MCRegisterInfo> registers(backEnd->createMCRegInfo(triple));
  const std::unique_ptr<MCAsmInfo> syntax(backEnd->createMCAsmInfo(*registers, triple, options));
  const std::unique_ptr<MCSubtargetInfo> subtarget(backEnd->createMCSubtargetInfo(triple, cpu, ""));
  const std::unique_ptr<MCInstrInfo> instructions(backEnd->createMCInstrInfo());
  MCContext context(triple, syntax.get(), registers.get(), subtarget.get(), &text);
  context.setDiagnosticHandler([](auto&&...) {});
  const std::unique_ptr<MCObjectFileInfo> sections(backEnd->createMCObjectFileInfo(context, false));
  context.setObjectFileInfo(sections.get());
  const std::unique_ptr<MCStreamer> nowhere(backEnd->createNullStreamer(context));
  const std::unique_ptr<MCAsmParser> parser(createMCAsmParser(text, context, *nowhere, *syntax));
  const std::unique_ptr<MCTargetAsmParser> own(
      backEnd->createMCAsmParser(*subtarget, *parser, *instructions, options));
  parser->setTargetParser(*own);
  parser->Run(false, true);

  for (const auto& [index, value] : enumerate(values))
    if (const MCSymbol* symbol = context.lookupSymbol(nameOf(index));
        symbol && symbol->isVariable())
      if (std::int64_t number = 0; symbol->getVariableValue()->evaluateAsAbsolute(number))
        value = number;
}

} // namespace

std::vector<std::optional<std::int64_t>> evaluate(std::string_view assembly,
                                                  const std::vector<std::string>& expressions) {
  std::vector<std::optional<std::int64_t>> values(expressions.size());
  if (const auto named = target::targetOfAssembly(assembly);
      named && target::isAmdgcn(named->triple))
    attempt([&] {
      assemble(assignments(assembly, expressions), Triple(named->triple), named->cpu, values);
    });
  return values;
}

} // namespace lanescope::engine

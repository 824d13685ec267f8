#include "core/source/Clusters.h"

#include "core/source/Driver.h"

#include <QRegularExpression>

namespace lanescope::source {

std::vector<launch::DeclaredCluster> declaredClusters(const plan::FrontEnd& source,
                                                      const plan::Request& request,
                                                      const std::stop_token& stop) {
  QString text = QString::fromStdString(source.host.text);
  if (source.host.flags.empty() || !text.contains("__cluster_dims__"))
    return {};
  // An annotation does reach the IR, with its arguments worked out for each instance of a template.
  text.replace("__cluster_dims__", "LANESCOPE_CLUSTER");
  const sandbox::Captured made =
      Driver(request, stop)
          .run(
              source.host.flags.front() +
                  Flags{
                      R"(-DLANESCOPE_CLUSTER(...)=__attribute__((annotate("cluster" __VA_OPT__(,) __VA_ARGS__))))",
                      "-S", "-emit-llvm", "-w", "-Xclang", "-disable-llvm-passes"},
              text.toStdString());
  const QString module = QString::fromStdString(made.output);
  static const QRegularExpression annotation(
      R"(\{ ptr (?:addrspacecast \(ptr )?@([\w$.]+)[^{}]*(@\.args[.\d]*))");
  static const QRegularExpression number(R"(i\d+ (\d+))");
  std::vector<launch::DeclaredCluster> clusters;
  for (const auto& each : annotation.globalMatch(module)) {
    launch::Dims size{1, 1, 1};
    const QString arguments =
        module.section('\n' + each.captured(2) + " = ", 1).section('\n', 0, 0);
    for (std::size_t axis = 0; const auto& given : number.globalMatch(arguments))
      if (axis < size.size())
        size[axis++] = given.captured(1).toUInt();
    clusters.push_back({each.captured(1).toStdString(), size});
  }
  return clusters;
}

} // namespace lanescope::source

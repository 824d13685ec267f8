#include "app/Exports.h"

#include "views/callgraph/GraphExport.h"
#include "views/cfg/CfgExport.h"
#include "views/ir/IrExport.h"
#include "views/report/CostTable.h"
#include "views/report/Report.h"
#include "views/waves/LanesLook.h"
#include "views/waves/MemoryLook.h"

namespace lanescope::app {

using namespace views;

QStringList formatsOf(Subject subject) {
  switch (subject) {
  case Subject::Report:
    return {"html"};
  case Subject::Costs:
    return {"csv"};
  case Subject::Ir:
  case Subject::Lanes:
  case Subject::LanesOfIr:
  case Subject::Memory:
    return pictureFormats();
  default:
    return pictureFormats() << "dot";
  }
}

QByteArray exported(const Cursor& cursor, Subject subject, const QString& format,
                    const std::function<void(double)>& progress) {
  switch (subject) {
  case Subject::Report:
    return reportAsHtml(cursor, progress);
  case Subject::Costs:
    return costsAsCsv(cursor);
  case Subject::Ir:
    return encode(cropped(irPicture(cursor)), format);
  case Subject::Lanes:
  case Subject::LanesOfIr:
    return encode(cropped(lanesPicture(cursor, subject == Subject::Lanes)), format);
  case Subject::Memory:
    return encode(cropped(memoryPicture(cursor)), format);
  case Subject::Cfg:
    return format == "dot" ? QByteArray::fromStdString(cfgAsDot(cursor))
                           : encode(cropped(cfgPicture(cursor)), format);
  default:
    return format == "dot" ? QByteArray::fromStdString(graphAsDot(cursor))
                           : encode(cropped(graphPicture(cursor)), format);
  }
}

} // namespace lanescope::app

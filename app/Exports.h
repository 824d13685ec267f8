// What the cursor is on, as a file's bytes: for File > Export and for `render`.
#pragma once

#include "views/common/Cursor.h"

#include <functional>

namespace lanescope::app {

enum class Subject : std::uint8_t { Report, CallGraph, Cfg, Ir, Costs, Lanes, LanesOfIr, Memory };

/// As files' suffixes, the usual one first.
QStringList formatsOf(Subject subject);

/// On the cursor's thread. Work that knows how far it has got tells `progress`, from 0 to 1.
QByteArray exported(
    const views::Cursor& cursor, Subject subject, const QString& format,
    const std::function<void(double)>& progress = [](double) {});

} // namespace lanescope::app

#include "tests/differential/RandomFunctions.h"

#include <QStringList>
#include <map>
#include <random>

namespace lanescope::tests {
namespace {

struct IrType {
  QString text() const { return count > 1 ? QString("<%1 x %2>").arg(count).arg(scalar) : scalar; }
  bool isReal() const { return !scalar.startsWith('i'); }
  IrType of(const QString& other, int otherBits) const { return {other, otherBits, count}; }
  IrType whole(int width) const { return of('i' + QString::number(width), width); }
  QString constant(const QString& value) const {
    return count > 1 ? QString("splat (%1 %2)").arg(scalar, value) : value;
  }

  QString scalar;
  int bits = 0;
  int count = 1;
};

class FunctionWriter {
public:
  explicit FunctionWriter(unsigned seed) : random_(seed) {}

  RandomFunction write(int operations) {
    while (operations-- > 0) {
      const IrType type = anyType(pick({1, 1, 1, 2, 3, 4}));
      const int kind = below(10);
      if (kind == 0)
        convert(type);
      else if (kind == 1)
        rearrange(type);
      else if (type.isReal())
        ofReals(type);
      else
        kind < 6 ? ofIntegers(type) : callOnIntegers(type);
    }
    made_.text = "define void @f(ptr %in, ptr %out) {\n  %room = alloca [256 x i8], align 16\n" +
                 made_.text + "  ret void\n}\n";
    return made_;
  }

private:
  int below(int bound) { return static_cast<int>(random_() % bound); }
  template <typename T>
  T pick(std::initializer_list<T> some) {
    return some.begin()[below(static_cast<int>(some.size()))];
  }
  QString word(const char* words) {
    const QStringList all = QString(words).split(' ');
    return all[below(static_cast<int>(all.size()))];
  }

  IrType anyType(int count) {
    if (below(3) > 0)
      return IrType{.count = count}.whole(pick({1, 5, 8, 16, 24, 32, 32, 32, 48, 64, 64, 96, 128}));
    return pick<IrType>({{"half", 16, count},
                         {"bfloat", 16, count},
                         {"float", 32, count},
                         {"float", 32, count},
                         {"double", 64, count}});
  }

  QString add(const QString& instruction) {
    QString name = "%v" + QString::number(names_++);
    made_.text += "  " + name + " = " + instruction + '\n';
    return name;
  }
  QString cast(const QString& kind, const IrType& from, const QString& value, const IrType& to) {
    return from.text() == to.text()
               ? value
               : add(kind + ' ' + from.text() + ' ' + value + " to " + to.text());
  }
  QString resized(const IrType& from, const QString& value, const IrType& to, const char* extend) {
    return cast(from.bits > to.bits ? "trunc" : extend, from, value, to);
  }
  QString binary(const QString& opcode, const IrType& type, const QString& a, const QString& b) {
    return opcode + ' ' + type.text() + ' ' + a + ", " + b;
  }
  QString choose(const IrType& type, const QString& condition, const QString& a, const QString& b) {
    return "select " + type.whole(1).text() + ' ' + condition + ", " + type.text() + ' ' + a +
           ", " + type.text() + ' ' + b;
  }
  /// LLVM's parser declares an intrinsic, and adds the types to its name.
  QString call(const QString& result, const QString& name, const IrType& type, int operands,
               const QString& more = {}) {
    QStringList all;
    while (all.size() < operands)
      all << type.text() + ' ' + any(type);
    return "call " + result + " @llvm." + name + '(' + all.join(", ") + more + ')';
  }

  /// A NaN's sign and payload are not defined, so no NaN keeps its own.
  QString settled(const IrType& type, const QString& value) {
    if (!type.isReal())
      return value;
    return add(choose(type, add(binary("fcmp uno", type, value, value)),
                      type.constant("0x7FF8000000000000"), value));
  }

  QString any(const IrType& type) {
    if (const QStringList& known = pool_[type.text()]; !known.empty() && below(3) > 0)
      return known[below(static_cast<int>(known.size()))];
    const IrType all = IrType().whole(type.bits * type.count);
    const IrType stored = all.whole(8 * RandomFunction::inputs * 8);
    const QString words = add("load " + stored.text() + ", ptr %in, align 8");
    const QString bits = cast(
        "trunc", stored,
        add(binary("lshr", stored, words, QString::number(64 * below(RandomFunction::inputs - 1)))),
        all.bits < stored.bits ? all : stored);
    const QString value =
        cast("bitcast", all, all.bits > stored.bits ? cast("zext", stored, bits, all) : bits, type);
    if (!type.isReal() || below(2) == 0)
      return settled(type, value);
    // Random bits are seldom a number of a usual size.
    return add(binary("fmul", type, cast("sitofp", type.whole(8), any(type.whole(8)), type),
                      type.constant("0.375")));
  }

  void keep(const IrType& type, const QString& instruction) {
    const QString value = settled(type, add(instruction));
    pool_[type.text()] << value;
    const IrType all = IrType().whole(type.bits * type.count);
    const IrType words = all.whole((all.bits + 63) / 64 * 64);
    const QString bits = cast("zext", all, cast("bitcast", type, value, all), words);
    const QString place =
        add(QString("getelementptr i64, ptr %out, i32 %1").arg(made_.outputs.size()));
    made_.text += "  store " + words.text() + ' ' + bits + ", ptr " + place + ", align 8\n";
    made_.outputs << QStringList(words.bits / 64, instruction);
  }

  QString shiftFor(const IrType& type) {
    return type.bits == 1
               ? type.constant("0")
               : add(binary("urem", type, any(type), type.constant(QString::number(type.bits))));
  }

  void ofIntegers(const IrType& type) {
    const QString opcode =
        word("add sub mul and or xor shl lshr ashr udiv urem sdiv srem icmp select");
    const QString a = any(type);
    QString b = opcode.contains("sh") ? shiftFor(type) : any(type);
    if (opcode == "icmp")
      return keep(type.whole(1),
                  binary("icmp " + word("eq ne ult ule ugt uge slt sle sgt sge"), type, a, b));
    if (opcode == "select")
      return keep(type, choose(type, any(type.whole(1)), a, b));
    if (opcode.endsWith("div") || opcode.endsWith("rem")) {
      if (type.bits == 1)
        return;
      const QString next = add(binary("add", type, b, type.constant("1")));
      b = add(choose(type, add(binary("icmp ult", type, next, type.constant("2"))),
                     type.constant("3"), b));
    }
    keep(type, binary(opcode, type, a, b));
  }

  void callOnIntegers(const IrType& type) {
    const QString own = type.text();
    switch (below(8)) {
    case 0:
      return keep(type, call(own, word("abs ctlz cttz"), type, 1, ", i1 false"));
    case 1:
      return keep(
          type,
          call(own, word(type.bits % 16 == 0 ? "bswap bitreverse" : "ctpop bitreverse"), type, 1));
    case 2:
      return keep(type, call(own, word("fshl fshr"), type, 3));
    case 3:
      return keep(type.whole(8), call(type.whole(8).text(), word("scmp ucmp"), type, 2));
    case 4:
      // On vectors of i1, LLVM 22's x86 back end gets the product wrong.
      if ((type.bits > 64 || type.bits == 1) && type.count > 1)
        return;
      for (const QString
               pair = '{' + own + ", " + type.whole(1).text() + '}',
               both = add(
                   call(pair, word("sadd uadd ssub usub smul umul") + ".with.overflow", type, 2));
           const int member : {0, 1})
        keep(member == 0 ? type : type.whole(1),
             "extractvalue " + pair + ' ' + both + ", " + QString::number(member));
      return;
    case 5:
      if (type.count > 1 && type.bits <= 64)
        keep({type.scalar, type.bits},
             call(type.scalar, "vector.reduce." + word("add mul and or xor smin umax"), type, 1));
      return;
    default:
      return keep(type, call(own, word("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat"),
                             type, 2));
    }
  }

  void ofReals(const IrType& type) {
    const QString own = type.text();
    switch (below(8)) {
    case 0:
      return keep(type.whole(1),
                  binary("fcmp " + word("oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge"),
                         type, any(type), any(type)));
    case 1:
      return keep(type,
                  call(own, word("sqrt fabs floor ceil trunc rint round roundeven"), type, 1));
    case 2:
      return keep(type, call(own, word("minimum maximum minimumnum maximumnum copysign"), type, 2));
    case 3: // x86 rounds a fused product of 16 bits twice.
      return keep(type,
                  type.bits > 16 ? call(own, "fma", type, 3) : "fneg " + own + ' ' + any(type));
    case 4:
      return keep(type.whole(1), call(type.whole(1).text(), "is.fpclass", type, 1,
                                      ", i32 " + QString::number(below(1024))));
    default:
      return keep(type, binary(word("fadd fsub fmul fdiv frem"), type, any(type), any(type)));
    }
  }

  void convert(const IrType& from) {
    const IrType to = anyType(from.count);
    const QString tail = ' ' + from.text() + ' ' + any(from) + " to " + to.text();
    // x86 goes to bfloat by way of float, and so rounds a wide integer twice.
    if (!from.isReal() && to.isReal() && (to.scalar != "bfloat" || from.bits <= 24))
      keep(to, word("sitofp uitofp") + tail);
    else if (from.isReal() && !to.isReal() && to.bits > 1)
      keep(to, call(to.text(), word("fptosi.sat fptoui.sat"), from, 1));
    else if (from.isReal() == to.isReal() && from.bits != to.bits)
      keep(to, (from.isReal()         ? (from.bits > to.bits ? "fptrunc" : "fpext")
                : from.bits > to.bits ? "trunc"
                                      : word("zext sext")) +
                   tail);
  }

  void rearrange(const IrType& type) {
    const QString own = type.text();
    const QString a = own + ' ' + any(type);
    const IrType index = IrType().whole(32);
    const IrType element{type.scalar, type.bits};
    const int kind = type.count == 1 ? 0 : below(4);
    if (kind == 0) {
      const QString place =
          add("getelementptr i8, ptr %room, i32 " + add(binary("and", index, any(index), "63")));
      const QString both = "{i8, " + own + '}';
      const QString packed = add("insertvalue " + both + " zeroinitializer, " + a + ", 1");
      made_.text += "  store " + both + ' ' + packed + ", ptr " + place + ", align 1\n";
      return keep(type, "extractvalue " + both + ' ' +
                            add("load " + both + ", ptr " + place + ", align 1") + ", 1");
    }
    const QString at =
        ", i32 " + add(binary("urem", index, any(index), QString::number(type.count)));
    QStringList mask;
    while (mask.size() < type.count)
      mask << "i32 " + QString::number(below(2 * type.count));
    if (kind == 1)
      keep(element, "extractelement " + a + at);
    else if (kind == 2)
      keep(type, "insertelement " + a + ", " + element.text() + ' ' + any(element) + at);
    else
      keep(type, "shufflevector " + a + ", " + own + ' ' + any(type) + ", " +
                     type.whole(32).text() + " <" + mask.join(", ") + '>');
  }

  std::mt19937 random_;
  RandomFunction made_;
  int names_ = 0;
  std::map<QString, QStringList> pool_;
};

} // namespace

RandomFunction randomFunction(unsigned seed, int operations) {
  return FunctionWriter(seed).write(operations);
}

} // namespace lanescope::tests

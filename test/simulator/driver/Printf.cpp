// Formats a device printf by handing each conversion to the host's.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Printf.h"
#include "llvm/Support/MathExtras.h"
#include <cstdio>
#include <cstring>
#include <string>

using namespace llvm;

namespace {
class PackedArguments {
public:
  explicit PackedArguments(const char *Buffer) : Buffer(Buffer) {}

  template <typename T> T next() {
    T Value;
    Offset = alignTo(Offset, sizeof(T));
    std::memcpy(static_cast<void *>(&Value), Buffer + Offset, sizeof(T));
    Offset += sizeof(T);
    ++Count;
    return Value;
  }

  int Count = 0;

private:
  const char *Buffer;
  uint64_t Offset = 0;
};
} // namespace

static void printConversion(StringRef Conversion, PackedArguments &Arguments) {
  std::string Format;
  for (char C : Conversion)
    Format += C == '*' ? std::to_string(Arguments.next<int>()) : std::string{C};
  char Kind = Conversion.back();
  if (Kind == '%')
    std::putchar('%');
  else if (Kind == 's' || Kind == 'p')
    std::printf(Format.c_str(), Arguments.next<const char *>());
  else if (StringRef("aAeEfFgG").contains(Kind))
    std::printf(Format.c_str(), Arguments.next<double>());
  else if (Conversion.find_first_of("ljzt") != StringRef::npos)
    std::printf(Format.c_str(), Arguments.next<int64_t>());
  else
    std::printf(Format.c_str(), Arguments.next<int>());
}

int slipsim::printPacked(StringRef Format, const char *Arguments) {
  PackedArguments Packed(Arguments);
  while (!Format.empty()) {
    size_t Begin = Format.find('%');
    size_t End = Begin == StringRef::npos
                     ? Begin
                     : Format.find_first_of("%aAcdeEfFgGiopsuxX", Begin + 1);
    StringRef Text = End == StringRef::npos ? Format : Format.take_front(Begin);
    std::fwrite(Text.data(), 1, Text.size(), stdout);
    if (End == StringRef::npos)
      break;
    printConversion(Format.slice(Begin, End + 1), Packed);
    Format = Format.drop_front(End + 1);
  }
  return Packed.Count;
}

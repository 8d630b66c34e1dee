// Loads a plugin as an LLVM does that has the right version but was configured
// with other ABI checks.

#include <dlfcn.h>

void LLVMGetVersion(unsigned *Major, unsigned *Minor, unsigned *Patch) {
  *Major = MAJOR;
  *Minor = 1;
  *Patch = 0;
}

int main(int argc, char **argv) { return !dlopen(argv[1], RTLD_LAZY); }

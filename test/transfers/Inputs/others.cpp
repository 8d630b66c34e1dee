// The other file of surroundings.cpp. A macro picks what it does.
#include <cstdio>
#include <cstdlib>
#include <iostream>

extern int *Watched, Seen;
static bool Intercepts;

#ifdef SHARED
extern "C" void *llvm_omp_target_alloc_shared(size_t size, int device);
extern const int Hooks = 0;
int *allocate(int n) {
  return static_cast<int *>(llvm_omp_target_alloc_shared(n * sizeof(int), 0));
}
#else
extern const int Hooks = 1;
int *allocate(int) { return nullptr; }
#endif

#ifdef ALLOCATOR
void *operator new(size_t size) {
  if (Intercepts && size == 12345)
    Seen += *Watched;
  return malloc(size);
}
void operator delete(void *memory) noexcept { free(memory); }
#endif

void intercept(bool on) {
  Intercepts = on;
#ifdef STREAMS
  static struct : std::streambuf {
    int overflow(int c) override { return Seen += *Watched, c; }
  } watcher;
  static std::streambuf *plain = std::cout.rdbuf();
  std::cout.rdbuf(on ? &watcher : plain);
#endif
}

void divert(bool on) {
  static FILE *plain = stdout;
  auto write = [](void *, const char *, size_t size) {
    Seen += *Watched;
    return ssize_t(size);
  };
  stdout = on ? fopencookie(nullptr, "w", {.write = write}) : plain;
  if (on)
    setbuf(stdout, nullptr);
}

// What kernels do with their buffers is the same on every kind of device.
// DEFINE: %{print} = -O2 -Xclang -disable-llvm-passes %s | %opt -passes='print<slip-buffer-use>' -disable-output 2>&1 | FileCheck %s --match-full-lines
// RUN: %device-ir --offload-arch=sm_90 -g %{print}
// RUN: %device-ir --offload-arch=gfx90a %{print}
// RUN: %device-ir -fopenmp-targets=x86_64-pc-linux-gnu -fno-exceptions %{print}

// RUN: %device-ir --offload-arch=sm_90 -O2 -Xclang -disable-llvm-passes %s | %opt -passes=slip-describe-buffers -S | FileCheck %s --check-prefix=PINNED
// PINNED: define internal {{.*}}@_Z4peekILi0EEiPi(

#pragma omp declare target
void elsewhere(int *);
int *Saved;
#pragma omp end declare target

static int *at(int *p, int i) { return p + i; }
static int length(int *p) { return *p ? 1 + length(p + 1) : 0; }

// CHECK-LABEL: kernel throughHelpers:{{.*}}
// CHECK-NEXT: parameter 2: written, fills 4 bytes times parameter 1
// CHECK-NEXT: parameter 3: read
// CHECK-NEXT: parameter 4: read and written
// CHECK-NEXT: parameter 5: untouched
void throughHelpers(int n, int *out, int *in, int *both, int *unused) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    auto copy = [&](int j) { out[j] = *at(in, j); };
    copy(i);
    ++*at(both, i);
    (void)at(unused, i);
  }
}

// CHECK-LABEL: kernel nested:{{.*}}
// CHECK-NEXT: parameter 2: read
// CHECK-NEXT: parameter 3: written, fills 8 bytes times parameter 1
void nested(long n, int *in, long *out) {
#pragma omp target teams distribute
  for (long i = 0; i < n; i++) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < 9; j++)
      sum += in[j];
    out[i] = sum;
  }
}

// CHECK-LABEL: kernel constant:{{.*}}
// CHECK-NEXT: parameter 1: written, fills 400 bytes
void constant(int *out) {
#pragma omp target parallel for
  for (int i = 0; i < 100; i++)
    out[i] = i;
}

// CHECK-LABEL: kernel leaks:{{.*}}
// CHECK-COUNT-4: parameter {{.}}: leaked
// CHECK-NEXT: parameter 5: read
void leaks(int *passed, int *stored, int *counted, int *recursive,
           int *tested) {
#pragma omp target
  {
    elsewhere(passed);
    Saved = stored;
    Saved = (int *)((long)counted + 4);
    length(recursive);
    if (tested)
      Saved = nullptr;
  }
}

// Another file's copy may replace all but the first.
template <int> int peek(int *p) { return *p; }
template int peek<1>(int *);
__attribute__((weak)) int peekWeakly(int *p) { return *p; }

// CHECK-LABEL: kernel replaceable:{{.*}}
// CHECK-NEXT: parameter 1: read
// CHECK-COUNT-3: parameter {{.}}: leaked
void replaceable(int *pinned, int *instantiated, int *weak, int *addressed) {
#pragma omp target
  {
    peek<0>(pinned), peek<1>(instantiated), peekWeakly(weak);
    peek<2>(addressed), elsewhere((int *)&peek<2>);
  }
}

// CHECK-LABEL: kernel partly:{{.*}}
// CHECK-COUNT-5: parameter {{.}}: written
// CHECK-NOT: {{.*}}fills{{.*}}
void partly(int n, int flag, int *a, int *b, int *c, int *d, int *e) {
  int own = 0;
#pragma omp target teams distribute parallel for firstprivate(own)
  for (int i = 0; i < n; i++) {
    if (flag)
      a[i] = 0;
    b[i + 1] = 0;
    c[2 * i] = 0;
    *(char *)&d[i] = 0;
    // Each thread starts at 0.
    e[own++] = 0;
  }
}

// CHECK-LABEL: kernel notAllTrips:{{.*}}
// CHECK-NOT: {{.*}}fills{{.*}}
void notAllTrips(int n, int flag, int *a) {
#pragma omp target teams distribute parallel for
  for (int i = 1; i < n; i++)
    a[i] = 0;
#pragma omp target
  for (int i = 0; i < n; i++) {
    if (i == flag)
      break;
    a[i] = 0;
  }
#pragma omp target
  if (flag)
    for (int i = 0; i < n; i++)
      a[i] = 0;
#pragma omp target
  {
    // With one thread, this would stay 1.
    int count = 0;
#pragma omp parallel
    count++;
    if (count == 1)
      for (int i = 0; i < n; i++)
        a[i] = 0;
  }
}

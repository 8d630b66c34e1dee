// A lambda passed to a template, and a member function, become one loop each.
// RUN: %nvptx %s -Wno-openmp-mapping -Rpass=slip-lower -fno-caret-diagnostics 2>&1 | FileCheck %s %no-runtime
// RUN: %amdgpu %s -Wno-openmp-mapping -Rpass=slip-lower -fno-caret-diagnostics 2>&1 | FileCheck %s %no-runtime

// CHECK-DAG: kernel 'forAll<{{.*}}>:{{[0-9]+}}' {{.*}} [LoweredFlat]
// CHECK-DAG: kernel 'Field<float>::scale:{{[0-9]+}}' {{.*}} [LoweredFlat]
// CHECK: define weak_odr protected
// CHECK-NOT: call {{.*}}@_Z
// CHECK: attributes #0

template <typename BodyT> void forAll(long N, BodyT Body) {
#pragma omp target teams distribute parallel for firstprivate(Body)
  for (long I = 0; I < N; ++I)
    Body(I);
}

template <typename T> static const T &larger(const T &X, const T &Y) {
  return X < Y ? Y : X;
}

template <typename T> struct Field {
  T *Data;
  int Size;

  void scale(T Factor) {
#pragma omp target teams distribute parallel for
    for (int I = 0; I < Size; ++I)
      Data[I] *= Factor;
  }
};

void run(Field<float> &F, double *A) {
  F.scale(2);
  forAll(F.Size, [=](long I) {
    double Twice = 2 * A[I];
    A[I] = larger(Twice, 0.0);
  });
}

// One thread an option.
#include "options.h"
#include "twin.cuh"

__global__ void kernel(int n, const float *__restrict__ spot,
                       const float *__restrict__ strike,
                       const float *__restrict__ years,
                       prices *__restrict__ out) {
  int i = thread_x();
  if (i < n)
    out[i] = value(spot[i], strike[i], years[i]);
}

static void price(int n, const float *spot, const float *strike,
                  const float *years, prices *out) {
  DeviceArray<float> dspot(spot, n), dstrike(strike, n), dyears(years, n);
  DeviceArray<prices> dout(n);
  kernel<<<blocks(n), block>>>(n, dspot, dstrike, dyears, dout);
  dout.download(out);
}

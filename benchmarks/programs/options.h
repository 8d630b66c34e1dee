// Set-up and check of options.
#pragma once
#include "benchmark.h"
#include <math.h>

struct prices {
  float call, put;
};

PORTABLE float normal_below(float x) { return 0.5f * erfcf(-0.70710678f * x); }

// The Black-Scholes value of a European option.
PORTABLE struct prices value(float spot, float strike, float years) {
  float interest = 0.03f, volatility = 0.25f,
        spread = volatility * sqrtf(years);
  float d = (logf(spot / strike) + interest * years) / spread + 0.5f * spread;
  float discounted = strike * expf(-interest * years);
  float call = spot * normal_below(d) - discounted * normal_below(d - spread);
  struct prices result = {call, call + discounted - spot};
  return result;
}

static void price(int n, const float *spot, const float *strike,
                  const float *years, struct prices *out);

int main(int argc, char **argv) {
  // The inputs repeat, so that the host has few options to price itself.
  enum { period = 1009 };
  int n = size(argc, argv, 1 << 15);
  float *spot = NEW(float, n), *strike = NEW(float, n), *years = NEW(float, n);
  struct prices *out = NEW(struct prices, n), want[period];
  for (int i = 0; i < n; i++) {
    int k = i % period;
    spot[i] = 20 + k % 61, strike[i] = 30 + k % 43,
    years[i] = 0.25f * (1 + k % 16);
    if (i < period)
      want[i] = value(spot[i], strike[i], years[i]);
  }
  price(n, spot, strike, years, out);
  for (int i = 0; i < n; i++) {
    CHECK(fabsf(out[i].call - want[i % period].call) < 1e-3f);
    CHECK(fabsf(out[i].put - want[i % period].put) < 1e-3f);
  }
  free(spot), free(strike), free(years), free(out);
  return ok();
}

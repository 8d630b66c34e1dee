#include "packed.h"

int main() {
  launch_all();
  launch_there();
  return ok();
}

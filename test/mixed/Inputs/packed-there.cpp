#include "packed.h"

void launch_there() { launch_all(); }

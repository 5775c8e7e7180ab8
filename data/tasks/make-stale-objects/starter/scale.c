#include "scale.h"

int scale(int fathoms) { return fathoms * FEET; }

#define FEET 6

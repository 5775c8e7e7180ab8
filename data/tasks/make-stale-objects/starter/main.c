#include <stdio.h>

int scale(int fathoms);

int main(void) {
    printf("%d\n", scale(5));
    return 0;
}

/* The P-positions of three-heap Wythoff below a size, by a plain sieve over ascending heaps.
 * A line of play holds at most one P-position, so one flag for each line is enough.
 * Prints the total of their heaps and the seconds taken. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int count, char **arguments) {
    if (count != 2) return 2;
    long size = atol(arguments[1]), total = 0;
    clock_t start = clock();
    /* By what a move keeps: two heaps; a difference and a heap; two differences. */
    char *one = calloc(size, size), *two = calloc(size, size), *three = calloc(size, size);
    for (long x = 0; x < size; x++)
        for (long y = x; y < size; y++) {
            if (one[x * size + y]) continue;
            for (long z = y; z < size; z++) {
                char *lines[] = {
                    &one[x * size + y],         &one[x * size + z],       &one[y * size + z],
                    &two[(y - x) * size + z],   &two[(z - x) * size + y], &two[(z - y) * size + x],
                    &three[(y - x) * size + z - y],
                };
                if (*lines[1] || *lines[2] || *lines[3] || *lines[4] || *lines[5] || *lines[6]) continue;
                for (int line = 0; line < 7; line++) *lines[line] = 1;
                total += x + y + z;
                break;
            }
        }
    printf("%ld %f\n", total, (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}

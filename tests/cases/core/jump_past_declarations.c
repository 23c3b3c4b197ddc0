/* A probe's variable must work after goto and case, and leave a local label first in its block. */
static int pick(int k, int x, int y)
{
    __label__ inside;
    switch (k) {
    case 0:
        goto inside;
    case 1: {
        int unused;
    inside:
        return (x || y) && k == 0;
    }
    }
    return 2;
}

int main(void) { return (pick(0, 0, 1) != 1) | (pick(1, 1, 0) != 0); }

/*
 * expect 11: (a || b) && c; observed FTT T-F
 */

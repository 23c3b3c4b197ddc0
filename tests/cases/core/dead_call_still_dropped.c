/* A constant test must still remove its dead branch at -O0, or the program does not link. */
enum { HAS_RADIO = 0 };
int never_defined(void);
static int send(int ready, int loud)
{
    if (loud)
        if (HAS_RADIO && ready) return never_defined();
        else return 2;
    return HAS_RADIO && ready ? never_defined() : sizeof(int) > 1 && ready;
}

int main(void) { return (send(1, 1) != 2) | (send(1, 0) != 1); }

/*
 * expect 6: a; observed F T; pc 2/2 cacc 2/2
 * expect 7: 0 && a; observed -; pc 1/1 cc 0/0 coc 1/1 cacc 0/0
 * expect 9: 0 && a; observed -; pc 1/1 cc 0/0 coc 1/1 cacc 0/0
 * expect 9: 1 && a; observed T; pc 1/2 cacc 1/2
 */

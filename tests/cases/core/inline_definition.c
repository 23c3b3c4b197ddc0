/* A C99 inline function may name nothing static, also when its predicate has too many paths. */
#define G(i) ((x >> i & 1) || (y >> i & 1))
inline int all(unsigned x, unsigned y)
{
    return G(0) && G(1) && G(2) && G(3) && G(4) && G(5) && G(6) && G(7) && G(8) && G(9) && G(10) && G(11) && G(12);
}
extern int all(unsigned x, unsigned y);

int main(void) { return all(0x1fff, 0) != 1; }

/*
 * flags: -pedantic-errors
 * expect 5: 26 clauses; pc 1/2 cc 13/52 gacc 13/52 cacc 13/52
 */

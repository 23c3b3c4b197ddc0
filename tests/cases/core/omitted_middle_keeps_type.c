/* GNU `x ?: y` keeps the value and the type of x: a bit-field, a double, an array, a negation. */
struct flags { unsigned mode : 3; };
static char name[] = "n";
static int kept(struct flags f, double d, int k)
{
    int bad = (f.mode ?: 1) - 9 >= 0;
    bad |= (d ?: 1) != 0.5;
    bad |= *(name ?: "") != 'n';
    bad |= (!k ?: 7) != 7;
    return bad | ((k && d > 1 ?: 5) != 5);
}

int main(void) { return kept((struct flags){5}, 0.5, 3); }

/*
 * expect 6: a; observed T
 * expect 7: a; observed T
 * expect 8: a; observed T
 * expect 9: !a; observed T
 * expect 10: a && b; observed TF
 */

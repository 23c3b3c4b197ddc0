/* Contracts with quantifiers and old values, which these functions keep. */
#include <stddef.h>

#define MOST 8
int balance;

/*@ requires 0 <= n <= MOST && \valid(a + (0 .. n - 1));
  @ requires \forall integer i, j; 0 <= i < j < n ==> a[i] <= a[j];
  @ ensures \result >= 0 <==> \exists integer i; 0 <= i < n && a[i] == key;
  @ ensures \result >= 0 ==> a[\result] == key;
  @*/
int find(const int *a, int n, int key)
{
    int low = 0;
    for (int high = n - 1; low <= high;) {
        int middle = (low + high) / 2;
        if (a[middle] == key)
            return middle;
        if (a[middle] < key)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return -1;
}

//@ requires count < MOST;
//@ ensures \forall size_t i; 0 <= i < count ==> values[i] == \old(values[count - 1 - i]);
void reverse(short *values, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        short kept = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = kept;
    }
}

/*@ requires amount > 0 && balance >= 0;
    ensures \result ==> balance == \old(balance) - amount;
    ensures !\result ==> balance == \old(balance); */
int withdraw(int amount);

int withdraw(int amount)
{
    if (amount > balance)
        return 0;
    balance -= amount;
    return 1;
}

int admit(int paid, int age, int guest)
{
    return paid && (age < 12 || guest);
}

#ifdef __unix__
int is_adult(int age)
{
    return age >= 18 ? 1 : 0;
}
#endif

int main(int argc, char **argv)
{
    admit(0, 0, 0);
    admit(1, 5, 0);
    (void)argv;
    return is_adult(argc);
}

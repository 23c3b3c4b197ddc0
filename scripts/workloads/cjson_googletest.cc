// Tests a C library from C++. Each test's hits count under its name, and one test dies.
#include <cJSON.h>
#include <gtest/gtest.h>
#include <logicov/test.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace
{

using Json = std::unique_ptr<cJSON, decltype(&cJSON_Delete)>;

Json parse(const char *text)
{
    return {cJSON_Parse(text), cJSON_Delete};
}

TEST(Parse, ReadsNestedValues)
{
    Json json = parse(R"({"doors": [1.5, "caf\u00e9", null]})");
    ASSERT_TRUE(json);
    EXPECT_EQ(cJSON_GetArraySize(cJSON_GetObjectItem(json.get(), "doors")), 3);
}

class Malformed : public testing::TestWithParam<const char *>
{
};

TEST_P(Malformed, IsRefused)
{
    EXPECT_FALSE(parse(GetParam()));
}
INSTANTIATE_TEST_SUITE_P(Parse, Malformed, testing::Values("[1,", "{\"a\" 1}", "\"\\x\""));

// Only the child process, which aborts, calls cJSON_Minify.
TEST(MinifyDeathTest, CountsBeforeAnAbort)
{
    char text[] = "[ 1 ]";
    EXPECT_DEATH((cJSON_Minify(text), std::abort()), "");
}

class NameTests : public testing::EmptyTestEventListener
{
    void OnTestStart(const testing::TestInfo &test) override
    {
        logicov_test((std::string(test.test_suite_name()) + "." + test.name()).c_str());
    }
};

} // namespace

int main(int argc, char **argv)
{
    testing::InitGoogleTest(&argc, argv);
    testing::UnitTest::GetInstance()->listeners().Append(new NameTests);
    return RUN_ALL_TESTS();
}

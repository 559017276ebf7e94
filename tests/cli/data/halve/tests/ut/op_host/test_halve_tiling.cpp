#include <gtest/gtest.h>

#include "calls.h"

static bool is_spoilt;

TEST(Tiling, passes) {
    EXPECT_EQ(BlocksFor(3), 3);
}

TEST(Tiling, fails) {
    EXPECT_EQ(BlocksFor(101), 101) << "<a & \"b\"> ]]> \x1b[31m \xff 行";
}

TEST(Tiling, crashes) {
    dlog_setlevel(0, DLOG_DEBUG, 0);
    BlocksFor(0);
}

TEST(Tiling, loops) {
    BlocksFor(-1);
}

TEST(Tiling, exits) {
    std::exit(0);
}

TEST(Tiling, throws) {
    throw std::runtime_error("thrown");
}

TEST(Tiling, skips) {
    GTEST_SKIP() << "not today";
}

TEST(Tiling, DISABLED_waits) {
    FAIL();
}

TEST(Tiling, spoils) {
    EXPECT_FALSE(std::exchange(is_spoilt, true));
}

TEST(Tiling, survives) {
    EXPECT_EQ(BlocksFor(is_spoilt ? 0 : 5), 5);
}

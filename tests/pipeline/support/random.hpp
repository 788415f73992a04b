#pragma once

#include <cstdint>
#include <initializer_list>

// A linear congruential generator, so that a seed means the same with every standard library.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed * 0x9e3779b97f4a7c15) {}

    int below(int bound) {
        state_ = state_ * 6364136223846793005 + 1442695040888963407;
        return int((state_ >> 33) % bound);
    }
    int between(int least, int most) { return least + below(most - least + 1); }
    bool one_in(int count) { return below(count) == 0; }
    template <class Value>
    Value pick(std::initializer_list<Value> values) {
        return values.begin()[below(int(values.size()))];
    }

private:
    uint64_t state_;
};

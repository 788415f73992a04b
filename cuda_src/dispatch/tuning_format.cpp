#include "dispatch/tuning_format.hpp"

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cuda/families/kernel_table.hpp"
#include "os/pages.hpp"

namespace blasgpu {
namespace {

constexpr size_t kVersion = 1;
constexpr size_t kLeastChunkBytes = 64 << 10, kMostThreads = 1024, kLargestCrossover = 1 << 20;
constexpr double kLeastWeight = 1e-6, kMostWeight = 1e6;

bool starts_with(std::string_view text, std::string_view start) {
    return text.substr(0, start.size()) == start;
}

std::vector<std::string> parts_of(std::string_view text, const char *separators) {
    std::vector<std::string> parts;
    for (size_t begin = 0, end; begin < text.size(); begin = end + 1) {
        end = std::min(text.find_first_of(separators, begin), text.size());
        if (const auto part = trimmed(text.substr(begin, end - begin)); !part.empty())
            parts.emplace_back(part);
    }
    return parts;
}

std::string without_spaces(std::string_view text) {
    std::string result;
    for (const std::string &word : parts_of(text, " \t")) result += word;
    return result;
}

// Only ASCII has a meaning in the file, so UTF-16 needs no more than this.
std::string decoded(std::string_view bytes) {
    if (starts_with(bytes, "\xef\xbb\xbf")) return std::string(bytes.substr(3));
    const bool is_big_endian = starts_with(bytes, "\xfe\xff");
    if (!is_big_endian && !starts_with(bytes, "\xff\xfe")) return std::string(bytes);
    std::string text;
    for (size_t i = 2; i + 1 < bytes.size(); i += 2)
        text += bytes[i + !is_big_endian] ? '?' : bytes[i + is_big_endian];
    return text;
}

template <size_t Count>
size_t index_in(const char *const (&words)[Count], const std::string &word, const char *what) {
    std::string all;
    for (size_t i = 0; i < Count; ++i) {
        if (word == words[i]) return i;
        all += concat(i ? ", " : "", words[i]);
    }
    reject(what, " is ", quoted(word), ", but must be one of ", all);
}

int64_t read_count(const char *name, const std::string &value, size_t most, const char *others) {
    if (value == "default") return 0;
    const auto count = parse_count(value);
    if (!count || *count < 1 || *count > most)
        reject(name, " is ", quoted(value), ", but must be ", others,
               " or a whole number from 1 to ", most);
    return *count;
}

int64_t read_chunk(const std::string &value) {
    if (value == "default") return 0;
    const size_t bytes = parse_bytes(without_spaces(value)).value_or(0);
    if (bytes < kLeastChunkBytes || bytes > os::kHugePageBytes || (bytes & (bytes - 1)))
        reject("chunk is ", quoted(value), ", but must be default, or a power of two from ",
               kLeastChunkBytes >> 10, "K to ", os::kHugePageBytes >> 20, "M");
    return bytes;
}

// As the kernel table spells it.
const char *kernel_name(std::string_view name, size_t type) {
    for (const cuda::Kernel &kernel : cuda::kernels_for(kTunedTypes[type]))
        if (without_spaces(name) == without_spaces(kernel.name)) return kernel.name;
    reject("type ", kTunedTypeNames[type], " has no kernel called ", quoted(trimmed(name)));
}

Weights read_weights(const std::string &value, size_t type) {
    Weights weights;
    if (value == "default") return weights;
    for (const std::string &entry : parts_of(value, ",")) {
        const size_t colon = entry.find(':');
        std::istringstream number(colon == entry.npos ? "" : entry.substr(colon + 1));
        double weight = 0;
        if (!(number >> weight) || !number.eof() || weight < kLeastWeight || weight > kMostWeight)
            reject(quoted(entry), " must be a kernel, a colon, and a weight from ", kLeastWeight,
                   " to ", kMostWeight);
        weights.listed[kernel_name(entry.substr(0, colon), type)] = weight;
    }
    return weights;
}

void read_choice(TunedSection &choices, std::string_view name, const std::string &value) {
    const std::vector<std::string> words = parts_of(name, " \t");
    const auto is = [&](const char *first, size_t count) {
        return words.size() == count && words[0] == first;
    };
    const auto type = [&] { return index_in(kTunedTypeNames, words[1], "the type"); };
    if (is("threads", 1)) {
        choices.threads = read_count("threads", value, kMostThreads, "default");
    } else if (is("chunk", 1)) {
        choices.chunk_bytes = read_chunk(value);
    } else if (is("crossover", 2)) {
        choices.crossover[type()] =
            value == "never" ? TunedSection::kNever
                             : read_count("crossover", value, kLargestCrossover, "default, never");
    } else if (is("kernels", 3)) {
        choices.weights[type()][index_in(kShapeKinds, words[2], "the kind of shape")] =
            read_weights(value, type());
    } else {
        reject(quoted(name), " must be threads, chunk, crossover TYPE or kernels TYPE KIND");
    }
}

class Parser {
public:
    // Normalised, with no comment, and not empty.
    void read(std::string_view line) {
        const size_t equals = std::min(line.find('='), line.size());
        const std::string_view name = trimmed(line.substr(0, equals));
        const std::string value(unquoted(line.substr(std::min(equals + 1, line.size()))));
        if (!version) {
            if (name == "version") version = parse_count(value).value_or(0);
            if (!version) reject(quoted(line), " must be \"version = ", kVersion, '"');
        } else if (line.front() == '[') {
            begin_section(line);
        } else if (value.empty()) {
            reject(quoted(line), " must be a [section], or NAME = VALUE");
        } else if (!section_) {
            reject(quoted(line), " must follow a [section]");
        } else {
            read_choice(*section_, name, value);
        }
    }

    size_t version = 0;
    Sections sections;

private:
    void begin_section(std::string_view line) {
        const std::string key = section_key(line);
        for (const std::string_view kind : {"device", "architecture", "opencldevice"}) {
            if (line.back() != ']' || !starts_with(key, kind) || key == kind) continue;
            section_ = &sections[key];
            return;
        }
        reject(quoted(line), " must be [device NAME], [architecture 9.0] or [opencl device NAME]");
    }

    TunedSection *section_ = nullptr;
};

} // namespace

Sections parse_tuning_file(std::string_view bytes) {
    const std::string text = decoded(bytes);
    Parser parser;
    for (size_t begin = 0, number = 1; begin < text.size(); ++number) {
        const size_t end = std::min(text.find_first_of("\r\n", begin), text.size());
        const std::string_view whole = std::string_view(text).substr(begin, end - begin);
        const std::string line = normalised(whole.substr(0, whole.find('#')));
        begin = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
        try {
            if (!line.empty()) parser.read(line);
        } catch (const Error &error) {
            reject("in line ", number, ", ", error.what());
        }
        if (parser.version > kVersion)
            reject("it is from a newer blasgpu: its version is ", parser.version,
                   ", and this one reads up to ", kVersion);
    }
    if (!parser.version) reject("it has no line \"version = ", kVersion, '"');
    return std::move(parser.sections);
}

} // namespace blasgpu

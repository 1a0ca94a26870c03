// A word index over the standard containers, for `scripts/bench build`.
#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// NOLINTBEGIN(misc-use-internal-linkage): the optimizer would delete them
struct Entry {
    std::vector<int> lines;
    int uses = 0;
};

using Index = std::unordered_map<std::string, std::unique_ptr<Entry>>;

void add_line(Index &index, std::string_view line, int number)
{
    while (!line.empty()) {
        const size_t length = std::min(line.find(' '), line.size());
        auto &entry = index[std::string(line.substr(0, length))];
        if (!entry)
            entry = std::make_unique<Entry>();
        entry->lines.push_back(number);
        entry->uses++;
        line.remove_prefix(std::min(length + 1, line.size()));
    }
}

std::map<int, int> words_by_uses(const Index &index)
{
    std::map<int, int> histogram;
    for (const auto &[word, entry] : index)
        histogram[entry->uses]++;
    return histogram;
}

std::optional<int> median_line(const Entry &entry)
{
    const std::set<int> distinct(entry.lines.begin(), entry.lines.end());
    if (distinct.empty())
        return std::nullopt;
    return *std::next(distinct.begin(), distinct.size() / 2);
}

long busiest_window(std::vector<int> uses, size_t width)
{
    std::sort(uses.begin(), uses.end());
    std::deque<int> window;
    long most = 0;
    for (const int count : uses) {
        window.push_back(count);
        if (window.size() > width)
            window.pop_front();
        most = std::max(most, std::accumulate(window.begin(), window.end(), 0L));
    }
    return most;
}
// NOLINTEND(misc-use-internal-linkage)

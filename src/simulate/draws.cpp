#include "simulate/draws.hpp"

#include <numeric>
#include <string_view>

namespace fareflow::simulate {

void Choice::fill(std::vector<double> weights) {
  const double mean =
      std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
  std::vector<std::int32_t> light;
  std::vector<std::int32_t> heavy;
  for (std::int32_t number = 0; number < std::ssize(weights); ++number) {
    slots_.push_back({.alias = static_cast<std::uint16_t>(number)});
    (weights[number] < mean ? light : heavy).push_back(number);
  }
  while (!light.empty() && !heavy.empty()) {
    const std::int32_t taker = light.back();
    const std::int32_t giver = heavy.back();
    light.pop_back();
    slots_[taker] = {static_cast<std::uint16_t>(std::lround(65535 * weights[taker] / mean)),
                     static_cast<std::uint16_t>(giver)};
    weights[giver] -= mean - weights[taker];
    if (weights[giver] < mean) {
      heavy.pop_back();
      light.push_back(giver);
    }
  }
}

std::vector<std::string> invented_names(Random& random) {
  constexpr std::size_t kCharacterBytes = 3;
  constexpr std::string_view kFirst =
      "安白宝博昌崇大德丰凤福富高古广海合和恒红华怀黄吉嘉建金锦景康兰乐莲临灵柳龙隆茂梅明宁平青清荣瑞石顺松泰"
      "天通万文武祥新兴永玉云";
  constexpr std::string_view kSecond =
      "山川河江湖溪泉源水湾港浦洲滩塘池潭岭峰岩岗坡坪原田林园庄村集店铺驿关城堡寨营亭台阳陵丘谷泽津渡坝埠屯";
  std::vector<std::string> names;
  for (std::size_t first = 0; first < kFirst.size(); first += kCharacterBytes) {
    for (std::size_t second = 0; second < kSecond.size(); second += kCharacterBytes) {
      names.emplace_back(kFirst.substr(first, kCharacterBytes))
          .append(kSecond.substr(second, kCharacterBytes));
      std::swap(names.back(), names[random.below(std::ssize(names))]);
    }
  }
  return names;
}

}  // namespace fareflow::simulate

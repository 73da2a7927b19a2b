#pragma once

#include "learn/partition.hpp"
#include "metro/days/features.hpp"
#include "metro/days/settings.hpp"

namespace fareflow::metro {

/// The cluster of a day that belongs to none. The others are numbered in the order of their first days.
inline constexpr int kOutlier = -1;

/// Cuts Ward's tree into too many clusters, refines them by k-means, and joins those that the data cannot
/// tell apart. Days that fit no cluster are outliers.
Partition cluster_days(const DaySamples& samples, const DayTypeSettings& settings);

/// The paper's procedure, on the distances between days: drop the days that are alone in both the average
/// and Ward's tree, cut the trees of the rest where they agree, and refine by k-means.
Partition cluster_days_as_paper(const Matrix& distances, const DayTypeSettings& settings);

}  // namespace fareflow::metro

// What the manual's snippets take for granted.
#pragma once

#include <cstddef>
#include <fstream>
#include <iostream>
#include <span>
#include <vector>

#include "hallmote/hallmote.hpp"

namespace docs {

using namespace hallmote;

extern const Map map;
extern const Walk walk;
extern const Start start;
extern const Step step;
extern const Fix fix;
extern const Point desk;

extern const std::vector<float> xs;
extern const std::vector<float> ys;
extern const std::vector<float> weights;
extern const Samples<float, 2> samples;
extern const DensityOptions<2> options;

extern const PlaceIndex places;
extern const PlaceGraph graph;
extern const std::vector<float> scores;
extern const std::vector<std::vector<float>> rows;
int inliers(PlaceIndex place);

}  // namespace docs

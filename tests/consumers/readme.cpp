#include <iostream>

#include <hallmote/hallmote.hpp>

int main() {
  const auto map = hallmote::load_map("floor.dxf");
  const auto walk = hallmote::read_path("walk.csv");  // t,x,y
  for (const auto& point : hallmote::match(map, walk).points) {
    std::cout << point.position.transpose() << " within " << point.radius << " m\n";
  }
}

// Files and text formats.
#pragma once

#include "hallmote/io/csv_writer.hpp"
#include "hallmote/io/file.hpp"
#include "hallmote/io/json.hpp"
#include "hallmote/io/load_map.hpp"
#include "hallmote/io/npy.hpp"
#include "hallmote/io/place_files.hpp"
#include "hallmote/io/place_svg.hpp"
#include "hallmote/io/plan_report.hpp"
#include "hallmote/io/plan_svg.hpp"
#include "hallmote/io/svg.hpp"
#include "hallmote/io/table.hpp"
#include "hallmote/io/track_file.hpp"
#include "hallmote/io/walk_files.hpp"
#include "hallmote/io/walk_stream.hpp"

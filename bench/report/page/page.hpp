#pragma once
// What a report shows, as data. The scripts beside this draw it, knowing no benchmark.

#include <string>
#include <vector>

#include <portolan/bench/report/findings/findings.hpp>

namespace portolan::bench::report {

struct Axis {
  enum class Scale { share, count, log2, log10 };  ///< a share is from 0 to 100

  std::string title;
  std::string unit;  ///< "B" and "s" get prefixes that suit each value
  Scale scale = Scale::log10;
};

struct Point {
  double x = 0;
  double y = 0;
  double low = y;  ///< the 95% interval
  double high = y;
  std::string note;  ///< for the tooltip
  std::string tag;   ///< written beside the point
};

struct Trace {
  /// A guide is a dashed curve. A roof is two points with its series written along it. An envelope
  /// is a bold, shaded line.
  enum class Mark { curve, guide, dots, roof, envelope };

  std::string series;  ///< gives the colour and the marker
  std::string group;   ///< gives the dash, or the colour if the plot has but one series
  Mark mark = Mark::curve;
  std::vector<Point> points;
};

/// A shaded range of x. An end that is 0 is open.
struct Zone {
  std::string label;
  double from = 0;
  double to = 0;
};

struct Matrix {
  Axis axis;
  int size = 0;
  std::vector<double> values;  ///< in row order; NaN leaves a cell empty
  bool low_is_slow = false;
};

/// More series than this cannot be told apart in one plot.
inline constexpr std::size_t most_series = 16;

/// Traces, or else a matrix.
struct Plot {
  std::string label;
  Axis x;
  Axis y;
  std::vector<Trace> traces;
  std::vector<Zone> zones;
  Matrix matrix;
};

/// Shows one of its plots at a time, which the reader chooses by label.
struct Figure {
  std::string title;
  std::string caption;
  bool wide = false;
  std::vector<Plot> plots;
};

struct Column {
  enum class Kind { name, text, number, score, code };

  std::string title;
  Kind kind = Kind::text;
};

struct Row {
  std::vector<std::string> cells;
  bool flagged = false;
};

struct Listing {
  std::string title;
  std::string caption;
  bool searchable = false;
  std::vector<Column> columns;
  std::vector<Row> rows;
};

struct Section {
  std::string id;
  std::string title;
  std::string intro;
  std::vector<Figure> figures;
  std::vector<Listing> listings;
};

/// The findings of one result file.
struct Summary {
  std::string title;
  std::vector<Finding> findings;
};

struct Page {
  std::string title;
  std::string subtitle;
  std::vector<Summary> summaries;
  std::vector<Section> sections;
};

/// One self-contained file. Figures, listings and sections that hold nothing are left out.
std::string to_html(Page page);

}  // namespace portolan::bench::report

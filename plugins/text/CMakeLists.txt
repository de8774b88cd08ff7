graft_add_plugin(text
  SOURCES
    csv_cells.cc csv_fields.cc csv_matrix.cc csv_records.cc dictionary.cc libsvm_matrix.cc
    numbers.cc plugin.cc text_file.cc
  LIBRARIES Boost::headers fmt::fmt)

// Another matrix's pages, under a description of its own.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "data/pass.h"

namespace graft {

struct DescribedMatrix final : MatrixView {
  explicit DescribedMatrix(std::shared_ptr<DMatrix> pages)
      : MatrixView(std::move(pages)), info(source().Info()) {}

  // One to change. It does not wrap another of its kind, so fields that are replaced are freed.
  static std::shared_ptr<DescribedMatrix> Over(const std::shared_ptr<DMatrix>& matrix) {
    const DescribedMatrix* described = Of(*matrix);
    return described != nullptr ? std::make_shared<DescribedMatrix>(*described)
                                : std::make_shared<DescribedMatrix>(matrix);
  }

  static const DescribedMatrix* Of(const DMatrix& matrix) {
    return dynamic_cast<const DescribedMatrix*>(&matrix);
  }

  const MatrixInfo& Info() const override { return info; }
  Page ReadPage(int64_t index) override { return source().ReadPage(index); }
  // Under other fields, binned data stays so, and a file keeps its notes.
  const void* Native(std::string_view layout) const override;

  struct Kept {
    std::shared_ptr<const void> memory;
    int32_t came_from = GRAFT_HOST;
  };

  std::vector<std::shared_ptr<const void>> lenders;  // of the memory that the source reads
  int32_t source_device = GRAFT_HOST;  // where the pages lie, if they are known to be on a GPU
  MatrixInfo info;
  std::map<std::string, Kept> fields;  // what the views in `info` show, by the field's name
  std::vector<std::string> types;      // of the columns, as they were spelled; or none
};

// Throws if one of the matrix's fields came from a GPU, and `device` is another. `role` is what
// that one does, as in "holds the data".
void RequireFieldsFrom(int32_t device, std::string_view role, const DMatrix& matrix);

// Throws if two columns share a name, or if a name or a category could not be saved.
void CheckColumns(const std::vector<Column>& columns);

}  // namespace graft

#pragma once

#include "models/checkpoint/settings.h"
#include "models/hub/model_files.h"
#include "models/kernels/compute.h"
#include "models/text_model.h"

// GLiNER-RelEx. The labels are a prompt before the text:
//   [CLS] <<ENT>> label … <<SEP>> <<REL>> relation … <<SEP>> words [SEP] → DeBERTa
// A word is its first token's state through a BiLSTM, and a label is its marker's state. Each pair
// of the two gets start, end and inside scores, and each pair of entities a score for each
// relation.
namespace earful::gliner {

inline constexpr const char* configuration_name = "gliner_config.json";

void fetch(ModelFiles& files);
std::unique_ptr<EntityFinder> load(ModelFiles& files, const Settings& config,
                                   const EntityRequest& request, Compute& compute);

}  // namespace earful::gliner

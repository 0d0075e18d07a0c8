#include "models/speech/conformer/config.h"

#include "support/error.h"
#include "support/text.h"

namespace earful::conformer {
namespace {

Bias bias_in(const Settings& settings, const std::string& key) {
    return settings.flag(key).value_or(true) ? Bias::present : Bias::absent;
}

}  // namespace

Config::Config(const Settings& settings)
    : stack(settings, {}),
      mel_bins(settings.size("num_mel_bins", 256)),
      stem_channels(settings.size("subsampling_conv_channels", 4096)),
      taps(settings.size("conv_kernel_size", 255)),
      linear_bias(bias_in(settings, "attention_bias")),
      convolution_bias(bias_in(settings, "convolution_bias")),
      scales_input(settings.flag("scale_input").value_or(true)) {
    if (settings.index("subsampling_factor") != 8 ||
        settings.index("subsampling_conv_kernel_size") != 3 ||
        settings.index("subsampling_conv_stride") != 2 || settings.text("hidden_act") != "silu" ||
        settings.text("subsampler_hidden_act").value_or("relu") != "relu" || taps % 2 == 0) {
        fail("{} changes the FastConformer's stem or activations; use a standard model",
             settings.path().string());
    }
}

std::vector<std::string> granary_languages() {
    return split("bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk", ' ');
}

}  // namespace earful::conformer

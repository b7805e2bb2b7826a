#include "api/model/formats.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>

namespace cosmos::api {

Format format_of(const std::string& path) {
  using enum Format;
  const std::map<std::string, Format> formats{{".gspn", gspn},
                                              {".grml", grml},
                                              {".gml", grml},
                                              {".pnml", pnml},
                                              {".pnpro", pnpro},
                                              {".prism", prism},
                                              {".pm", prism},
                                              {".sm", prism},
                                              {".nm", prism},
                                              {".puml", statechart},
                                              {".tra", explicit_chain},
                                              {".lha", lha},
                                              {".props", pctl},
                                              {".pctl", pctl},
                                              {".csl", pctl},
                                              {".prctl", pctl},
                                              {".dot", dot},
                                              {".json", json},
                                              {".csv", csv},
                                              {".res", res},
                                              {".html", html},
                                              {".lab", chain_labels},
                                              {".sta", chain_states}};
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  const auto found = formats.find(extension);
  return found == formats.end() ? unknown : found->second;
}

bool can_export(Format format) {
  using enum Format;
  return format == gspn || format == grml || format == pnml || format == dot || format == prism;
}

std::string companion_of(const std::string& path, std::string extension) {
  if (path.ends_with(".TRA")) {
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char c) { return std::toupper(c); });
  }
  return std::filesystem::path(path).replace_extension(extension);
}

}  // namespace cosmos::api

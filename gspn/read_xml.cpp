// Every XML format is read as a symmetric net, which may have no colours.
#include "gspn/unfold.hpp"
#include "gspn/xml_formats.hpp"
#include "parsers/parse_xml.hpp"

namespace cosmos::gspn {
namespace {

Net plain_net(const parsers::SymmetricNetSyntax& written, const SourcePtr& file, Loading& loading) {
  Net net = unfold(written, loading);
  require_nodes(net, file);
  return net;
}

}  // namespace

Net read_grml(const SourcePtr& source, Loading& loading) {
  return plain_net(parsers::parse_grml_net(source, loading), source, loading);
}

Net read_pnpro(const SourcePtr& source, Loading& loading, const std::string& choice) {
  return plain_net(parsers::parse_pnpro(source, loading, choice), source, loading);
}

Net read_pnml(const SourcePtr& source, Loading& loading, const std::string& choice) {
  return plain_net(parsers::parse_pnml(source, loading, choice), source, loading);
}

}  // namespace cosmos::gspn

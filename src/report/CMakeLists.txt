find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_library(COSMOS_GVC gvc REQUIRED)
find_library(COSMOS_CGRAPH cgraph REQUIRED)
find_path(COSMOS_GRAPHVIZ_HEADERS gvc.h PATH_SUFFIXES graphviz REQUIRED)
find_file(COSMOS_D3 d3.min.js PATHS /usr/share/javascript/d3 REQUIRED DOC "D3 version 3")

cosmos_library(report PUBLIC cosmos_core
               PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml ${COSMOS_GVC} ${COSMOS_CGRAPH})
target_include_directories(cosmos_report SYSTEM PRIVATE ${COSMOS_GRAPHVIZ_HEADERS})
cosmos_embed(cosmos_report html/results.css html/plots.js ${COSMOS_D3})
cosmos_embed(cosmos_report page.css)
cosmos_embed(cosmos_report explanation/explanation_page.html explanation/explanation_page.css
             explanation/explanation_page.js)

# cmake -DECHARTS=FILE -DVERSIONS=JSON -DOUTPUT=FILE -P page.cmake
# Joins the files of page/ and the chart library into C++ strings: the page before and after a run's data.
cmake_minimum_required(VERSION 3.25)
set(folder "${CMAKE_CURRENT_LIST_DIR}/page")

# Appends a module to `script`, after those that it imports. They end up in one scope, as a page that is a
# single file can import nothing, so the names at the top of a module must be unique among all.
function(add_module file)
  if(file IN_LIST added)
    return()
  endif()
  list(APPEND added "${file}")
  file(READ "${file}" text)
  get_filename_component(parent "${file}" DIRECTORY)
  string(REGEX MATCHALL "} from \"[^\"]+" imports "${text}")
  foreach(import IN LISTS imports)
    string(REPLACE "} from \"" "" import "${import}")
    get_filename_component(import "${import}" ABSOLUTE BASE_DIR "${parent}")
    add_module("${import}")
  endforeach()
  string(REGEX REPLACE "import {[^}]*} from \"[^\"]+\";\n" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  set(script "${script}${text}\n" PARENT_SCOPE)
  set(added "${added}" PARENT_SCOPE)
endfunction()

add_module("${folder}/main.js")
foreach(sheet frame figures drawings media)
  file(READ "${folder}/styles/${sheet}.css" text)
  string(APPEND style "${text}")
endforeach()
file(READ "${folder}/words/en.json" en)
file(READ "${folder}/words/zh.json" zh)
file(READ "${ECHARTS}" echarts)
file(READ "${folder}/index.html" page)
set(data ")page\";\nconstexpr char kPageTail[] = R\"page(")
string(CONFIGURE "${page}" page @ONLY)
file(WRITE "${OUTPUT}"
     "constexpr std::string_view kVersions = R\"page(${VERSIONS})page\";\n"
     "constexpr char kPageHead[] = R\"page(${page})page\";\n")

fareflow_folder(input PUBLIC fareflow_core
                      PRIVATE Arrow::arrow_shared Parquet::parquet_shared Iconv::Iconv simdjson::simdjson
                              LibArchive::LibArchive ${ISAL_LIBRARY})
target_include_directories(fareflow_input SYSTEM PRIVATE ${ISAL_INCLUDE_DIR})

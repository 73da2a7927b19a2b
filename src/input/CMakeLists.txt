fareflow_folder(input PUBLIC fareflow_core
                      PRIVATE Arrow::arrow_shared Parquet::parquet_shared Iconv::Iconv simdjson::simdjson
                              LibArchive::LibArchive ${FREEXL_LIBRARY} ${ISAL_LIBRARY})
target_include_directories(fareflow_input SYSTEM PRIVATE ${FREEXL_INCLUDE_DIR} ${ISAL_INCLUDE_DIR})

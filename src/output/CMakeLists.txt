fareflow_folder(output PUBLIC fareflow_store
                       PRIVATE fareflow_stages Arrow::arrow_shared Parquet::parquet_shared LibArchive::LibArchive
                               Threads::Threads ${SODIUM_LIBRARY} ${UTF8PROC_LIBRARY})
target_include_directories(fareflow_output SYSTEM PRIVATE "${SODIUM_INCLUDE_DIR}")

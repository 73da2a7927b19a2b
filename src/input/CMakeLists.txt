fareflow_folder(input PUBLIC fareflow_core PRIVATE Arrow::arrow_shared Parquet::parquet_shared Iconv::Iconv
                                                   simdjson::simdjson)

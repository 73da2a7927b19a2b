fareflow_folder(core PUBLIC Boost::serialization fmt::fmt PRIVATE ${UTF8PROC_LIBRARY})
target_include_directories(fareflow_core SYSTEM PUBLIC "${XXHASH_INCLUDE_DIR}")
fareflow_embed(core config/calendars/CN.txt)

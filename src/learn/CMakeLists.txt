fareflow_folder(learn PUBLIC fareflow_core PRIVATE Eigen3::Eigen nanoflann::nanoflann ${SVM_LIBRARY})
target_include_directories(fareflow_learn SYSTEM PRIVATE "${SVM_INCLUDE_DIR}")

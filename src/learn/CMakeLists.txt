fareflow_folder(learn PUBLIC fareflow_core PRIVATE Eigen3::Eigen nanoflann::nanoflann)

channels:
  - conda-forge
dependencies:
  - python=3.12
  - h5py
  - numba
  - numpy
  - pillow
  - pywavelets
  - scikit-image
  - scikit-learn
  - scipy
  - sigpy

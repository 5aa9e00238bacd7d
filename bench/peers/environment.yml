channels:
  - conda-forge
dependencies:
  - python=3.12
  - numba
  - numpy
  - pywavelets
  - scikit-learn
  - scipy
  - sigpy

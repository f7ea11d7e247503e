name: zeck
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - make
  - distributed
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - networkx
  - numba
  - numpy
  - pandas
  - psutil
  - scipy
  - pip
  # pyproject.toml has the whole list and the least versions. pip adds only what is not above.
  - pip:
      - --editable .[test]

# From the checkout: conda env create -f environment.yml && conda activate ssde
name: ssde
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.lock
      - --editable .

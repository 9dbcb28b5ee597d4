# PyPI has Pynini only for Linux on x86-64; elsewhere it comes from conda-forge.
name: grammarlang
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pynini>=2.1.6
  - numba>=0.61
  - scipy>=1.15
  - pip
  - pip:
      - .

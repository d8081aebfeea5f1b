# For `snakemake --sdm conda`. Dependencies only: the jobs import signpair from Snakemake's own
# environment. A test keeps this list in step with pyproject.toml.
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - biopython>=1.85
  - charset-normalizer>=3.4
  - jinja2>=3.1
  - matplotlib-base>=3.9
  - numba>=0.62
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - platformdirs>=4
  - pooch>=1.8
  - pydantic>=2.14
  - pyyaml>=6
  - requests>=2.32
  - scikit-learn>=1.6
  - scipy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - urllib3>=2
  - xopen>=2.1
  - pip
  - pip:
      - parasail>=1.3.4,<2; platform_machine != 'arm64' and platform_machine != 'aarch64'
      - pyopal>=0.7
      - pyrodigal>=3.6

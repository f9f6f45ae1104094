# The site's navigation. A `*` takes up every page of its folder that is not named.
nav:
  - Home: index.md
  - Tutorials:
      - tutorials/first-gather.md
      - tutorials/first-kernel.md
      - tutorials/tiling-pipeline.md
      - glob: tutorials/*
        ignore_no_matches: true
  - How-to guides:
      - how-to/install.md
      - how-to/*
  - Reference:
      - reference/api.md
      - reference/docstrings.md
      - reference/*
      - glossary.md
  - Design notes:
      - design/*
  - Changes: repository/CHANGELOG.md

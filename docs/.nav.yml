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
      - reference/*.md
      - The dialect by topic:
          - reference/dialect/system.md
          - reference/dialect/copies.md
          - reference/dialect/elementwise.md
          - reference/dialect/conversion.md
          - reference/dialect/reordering.md
          - reference/dialect/registers.md
          - reference/dialect/high-level.md
          - reference/dialect/simt.md
          - reference/dialect/instructions.md
      - glossary.md
  - Design notes:
      - design/*
  - Changes: repository/CHANGELOG.md

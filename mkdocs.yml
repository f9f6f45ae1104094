# `make docs` builds this site into build/site. The order of the pages is in docs/.nav.yml.
site_name: pyacl_gather
site_description: Drive a Huawei Ascend NPU from Python, or a strict emulator of one
site_dir: build/site
exclude_docs: /_site/
use_directory_urls: false

strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: /repository/

theme:
  name: material
  font: false # Else every page would fetch fonts from the web.
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # The anchors that Git hosts make, so that one link serves both.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

hooks:
  - docs/_site/repository_links.py
  - docs/_site/api_pages.py

plugins:
  - search:
      separator: '[\s\-.,()]+'
  - awesome-nav
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            allow_inspection: false # Read the source and import nothing: no build is needed.
            extensions:
              - griffe_sphinx # Reads the `#:` comments of fields.
              - docs/_site/as_at_run_time.py
            docstring_style: null
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            members_order: alphabetical
            separate_signature: true
            show_attribute_values: false
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_overloads: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            show_symbol_type_heading: true
            line_length: 88

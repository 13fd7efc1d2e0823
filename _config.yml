title: Does SSDE hold up?
author: the ssde developers
copyright: "2026"
only_build_toc_files: true
exclude_patterns: ["notebooks/*.py", "**.ipynb_checkpoints"]
execute:
  execute_notebooks: "off" # `make book` has just executed them with papermill, which stops at an error
parse:
  myst_enable_extensions: [dollarmath, colon_fence, substitution]
sphinx:
  extra_extensions: [sphinx-mathjax-offline, ssde.book.site]
  config:
    myst_heading_anchors: 3
    nb_merge_streams: true
    html_theme_options:
      use_download_button: true
      use_fullscreen_button: false

format: jb-book
root: notebooks/index
parts:
  - caption: Start here
    chapters:
      - file: notebooks/method
      - file: notebooks/quickstart
      - file: map
      - file: code
  - caption: The paper, checked
    chapters:
      - file: notebooks/cw10
      - file: notebooks/cw20
      - file: notebooks/transfer
      - file: notebooks/ablations
      - file: notebooks/sensitivity
      - file: notebooks/utilization
      - file: notebooks/similarity
      - file: notebooks/allocation_time
      - file: notebooks/dormancy
      - file: notebooks/brax
      - file: notebooks/cost
      - file: notebooks/scale
  - caption: Beyond the paper
    chapters:
      - file: notebooks/rivals
      - file: notebooks/critic
      - file: notebooks/size
      - file: notebooks/plus
      - file: notebooks/advice
  - caption: How we checked it
    chapters:
      - file: notebooks/tasks
      - file: notebooks/baselines
      - file: notebooks/calibration
      - file: notebooks/surprises
      - file: differences
  - caption: A second paper
    chapters:
      - file: notebooks/grapa
  - caption: Guide
    chapters:
      - file: guide/install
      - file: guide/running
      - file: guide/results
      - file: guide/presets
      - file: guide/notebooks
      - file: guide/sweeps
      - file: guide/continual-world
      - file: guide/own-tasks
      - file: guide/own-method
      - file: guide/images
      - file: guide/records
      - file: guide/developing
